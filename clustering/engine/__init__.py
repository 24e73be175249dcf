"""The algorithms, free of Django and the database. docs/internals/clustering.md describes them."""
