"""Following one topic through a stream of stories, from a few examples. docs/tracking.md describes it."""
