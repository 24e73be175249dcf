"""Measures the product's speed and quality, and fits the weights that it ships."""
