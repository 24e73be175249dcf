"""Decides which sources and articles are due, and fetches them."""
