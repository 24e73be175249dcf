"""Helpers for the queries that would be too slow through the ORM alone."""
