"""A parsed query: a tree of conditions that knows nothing of either database."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property


class QueryError(ValueError):
    """A query that cannot be run. The message tells its author what to change."""


@dataclass(frozen=True)
class Phrase:
    """One word, or several that must follow each other."""

    words: tuple[str, ...]


@dataclass(frozen=True)
class Outlet:
    terms: tuple[str, ...]


@dataclass(frozen=True)
class Language:
    code: str


@dataclass(frozen=True)
class Before:
    moment: datetime


@dataclass(frozen=True)
class Not:
    part: Node


@dataclass(frozen=True)
class And:
    parts: tuple[Node, ...]


@dataclass(frozen=True)
class Or:
    parts: tuple[Node, ...]


type Leaf = Phrase | Outlet | Language | Before
type Node = Leaf | Not | And | Or

EVERYTHING = And(())
NOTHING = Or(())


@dataclass(frozen=True)
class Query:
    text: str
    root: Node

    @cached_property
    def wanted_phrases(self) -> tuple[Phrase, ...]:
        """The words and phrases that were asked for, as opposed to ruled out."""
        wanted = (leaf for leaf, negated in leaves(self.root) if isinstance(leaf, Phrase) and not negated)
        return tuple(dict.fromkeys(wanted))


def leaves(node: Node, negated: bool = False) -> Iterator[tuple[Leaf, bool]]:
    """Each condition in the tree, and whether it is negated."""
    if isinstance(node, Not):
        yield from leaves(node.part, not negated)
    elif isinstance(node, And | Or):
        for part in node.parts:
            yield from leaves(part, negated)
    else:
        yield node, negated


def negate(node: Node) -> Node:
    if node == EVERYTHING:
        return NOTHING
    if node == NOTHING:
        return EVERYTHING
    return node.part if isinstance(node, Not) else Not(node)


def all_of(nodes: Iterable[Node]) -> Node:
    return _combine(And, nodes, deciding=NOTHING)


def any_of(nodes: Iterable[Node]) -> Node:
    return _combine(Or, nodes, deciding=EVERYTHING)


def _combine(kind: type[And] | type[Or], nodes: Iterable[Node], deciding: Node) -> Node:
    """Join nodes, flattened and without repeats. `deciding` is the node that fixes the result whatever the rest are."""
    parts: list[Node] = []
    for node in nodes:
        if node == deciding:
            return deciding
        parts.extend(node.parts if isinstance(node, And | Or) and type(node) is kind else [node])
    distinct = tuple(dict.fromkeys(parts))
    return distinct[0] if len(distinct) == 1 else kind(distinct)
