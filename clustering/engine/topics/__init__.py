"""Grouping clusters into running storylines. docs/topics.md describes the method."""
