"""Reads stories from CSV and JSON, in a file or a posted batch: text to rows, and rows to records."""
