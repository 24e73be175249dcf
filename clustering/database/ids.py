from collections.abc import Iterable

from django.db.models.expressions import RawSQL


def among(ids: Iterable[int]) -> RawSQL:
    """For `field__in`. Django prepares a list one item at a time, which for a batch costs more than the query."""
    return RawSQL(id_list(ids), ())


def id_list(numbers: Iterable[int]) -> str:
    """For `IN (...)`. Written out, because thousands of parameters are slow and neither database needs them here."""
    return ",".join(f"{number:d}" for number in numbers) or "NULL"
