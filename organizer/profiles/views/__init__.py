"""A profile's pages and buttons."""
