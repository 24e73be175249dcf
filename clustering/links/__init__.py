"""Typed links between clusters, each with its evidence. docs/internals/topics.md describes how they are found."""

from clustering.links.shown import TypedLink, links_of

__all__ = ["TypedLink", "links_of"]
