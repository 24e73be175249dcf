"""Outgoing HTTP requests, with the address guard and the rules of politeness."""
