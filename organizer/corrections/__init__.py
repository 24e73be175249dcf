"""The editors' pages and API routes. The corrections themselves are in clustering.corrections."""
