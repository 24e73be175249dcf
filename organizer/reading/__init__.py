"""Lists of clusters, a cluster's own page, and what each user has read."""
