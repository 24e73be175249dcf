"""Writes lists of ids straight into SQL."""

from collections.abc import Iterable

from django.db.models.expressions import RawSQL


def among(ids: Iterable[int]) -> RawSQL:
    """The ids as a value for `field__in`. Django prepares a list item by item, which takes longer than the query."""
    return RawSQL(id_list(ids), ())


def id_list(numbers: Iterable[int]) -> str:
    """The inside of `IN (...)`. Thousands of parameters would be slow, and integers are safe to write out."""
    return ",".join(f"{number:d}" for number in numbers) or "NULL"
