"""Groups clusters into running storylines. docs/internals/topics.md describes the method."""
