"""Measures the grouping of clusters into topics, and fits its scorer."""
