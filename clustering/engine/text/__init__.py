"""Turns text into words, terms, counts and fingerprints, and knows about languages and places."""
