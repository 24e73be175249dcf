"""Typed links between clusters, each with its evidence. docs/topics.md describes the kinds."""

from clustering.links.shown import TypedLink, links_of

__all__ = ["TypedLink", "links_of"]
