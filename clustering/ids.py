from collections.abc import Iterable

from django.db.models.expressions import RawSQL

from clustering.search.keys import id_list


def among(ids: Iterable[int]) -> RawSQL:
    """For `field__in`. Django prepares a list one item at a time, which for a batch costs more than the query."""
    return RawSQL(id_list(ids), ())
