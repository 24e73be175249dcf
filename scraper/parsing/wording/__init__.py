"""Judgements made from the words of plain text: its language, its subject, and what it repeats."""
