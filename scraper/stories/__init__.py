"""Stores each scraped or imported story once, applies its edits, and deletes it."""
