"""The scraper's part of the command line."""
