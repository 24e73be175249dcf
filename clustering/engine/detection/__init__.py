"""Groups stories into clusters, one for each event. docs/internals/clustering.md describes the method."""
