"""Tests of fetching sources and articles from loopback sites."""
