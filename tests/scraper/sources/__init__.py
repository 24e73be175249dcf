"""Tests of adding, importing and exporting sources."""
