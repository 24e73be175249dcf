"""What editors do to clusters, topics and links. docs/corrections.md lists the operations and how each is undone."""
