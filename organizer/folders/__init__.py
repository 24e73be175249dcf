"""Each user's tree of folders, with filed profiles, clusters and stories."""
