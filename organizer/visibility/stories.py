"""How much of a story someone may read."""

# A public site links to publishers; it does not republish them.
LENGTH_FOR_VISITORS = 300
