"""Saved queries and trackers, their updates, and the NEW and DROPPED marks."""
