"""Full-text search over stories, grouped by cluster. docs/internals/search.md describes the index."""

from clustering.search.find import Matches, every_cluster_id, find_clusters, matching_clusters
from clustering.search.parser import older_query_text, parse_query
from clustering.search.passages import highlight, snippet
from clustering.search.query import Query, QueryError
from clustering.search.ranking import ClusterMatch

__all__ = [
    "ClusterMatch",
    "Matches",
    "Query",
    "QueryError",
    "every_cluster_id",
    "find_clusters",
    "highlight",
    "matching_clusters",
    "older_query_text",
    "parse_query",
    "snippet",
]
