"""Saving an installation in one file, and restoring it into either database."""
