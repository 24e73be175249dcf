"""What editors do to clusters, topics and links, and how it is undone. See docs/internals/corrections.md."""
