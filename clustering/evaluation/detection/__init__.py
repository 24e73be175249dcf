"""Measures event detection, compares it with a baseline, and fits its scorer."""
