"""Runs the product on invented news sites, for trying it out and for tests."""
