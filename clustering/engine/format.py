"""The version of the engine's stored state. This module imports nothing, so that any command can check it cheaply."""

# Raise this whenever tokenisation, hashes, term weights or records change meaning. The writer then rebuilds the
# centroids, the term counts and the search index from the stories. They are also rebuilt when a library changes the
# terms: see text/versions.py.
FORMAT = 4
