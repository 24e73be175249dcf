"""Follows one topic through a stream of stories, from a few examples. See docs/internals/tracking.md."""
