"""Users, their roles, preferences and API tokens, and the ways to sign in."""
