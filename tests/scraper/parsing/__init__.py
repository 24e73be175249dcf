"""Tests of reading feeds, sitemaps, pages and dates."""
