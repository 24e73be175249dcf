"""Tells owners of new clusters in their profiles, by feed, mail and webhook."""
