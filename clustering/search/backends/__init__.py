"""Keeps each story's terms under its key, and finds keys by their terms. One module for each database."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from django.db import connection

from clustering.search.backends import postgresql, sqlite
from clustering.search.query import Node


class Backend(Protocol):
    def add(self, terms_by_key: Mapping[int, str]) -> None: ...

    def remove(self, terms_by_key: Mapping[int, str | None]) -> list[int]:
        """Remove each key, given the terms that were indexed under it, or None if those are no longer known.

        Returns the keys that can be used again.
        """

    def clear(self) -> None: ...

    def newest_keys(self, condition: Node, keys: range, limit: int) -> list[int]: ...

    def matching_groups(self, condition: Node, groups: Mapping[int, Sequence[int]]) -> set[int]:
        """The groups in which any key matches."""


def current_backend() -> Backend:
    if connection.vendor == "postgresql":
        return postgresql
    return sqlite
