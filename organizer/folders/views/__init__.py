"""A folder's pages and buttons."""
