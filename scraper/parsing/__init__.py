"""Turns fetched bytes into plain records, without using the network or the database."""
