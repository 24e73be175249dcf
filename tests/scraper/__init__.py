"""Tests of the scraper, in folders named after its packages."""
