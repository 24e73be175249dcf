# Raise this whenever tokenisation, hashes, term weights or records change meaning. The writer then rebuilds the
# centroids, the term counts and the search index from the stories. It imports nothing, so any command can check it.
FORMAT = 3
