"""Finds the links to articles on a site that has no feed."""
