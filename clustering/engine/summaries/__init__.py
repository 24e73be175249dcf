"""Chooses the text that is shown for a cluster."""
