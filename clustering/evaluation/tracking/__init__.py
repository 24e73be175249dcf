"""Measures topic tracking, compares it with a baseline, and fits its scorer."""
