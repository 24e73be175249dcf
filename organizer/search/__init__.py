"""The search page and its API route. The search itself is in clustering.search."""
