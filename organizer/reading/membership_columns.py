"""Quick ways to read many memberships."""

from collections.abc import Iterable
from typing import Any

import orjson
from django.db.models import Aggregate, BigIntegerField, Func, QuerySet, TextField

from clustering.database.prepared import Id, prepared
from clustering.models import Membership


class Seconds(Func):
    """A stored time as whole seconds since 1970, which is many times quicker to read than a datetime."""

    template = "CAST(FLOOR(EXTRACT(EPOCH FROM %(expressions)s)) AS bigint)"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="CAST(strftime('%%%%s', %(expressions)s) AS integer)")


class Joined(Aggregate):
    """Numbers with commas between. One row a cluster is quicker than many, since SQLite gives up the GIL every row."""

    template = "STRING_AGG(CAST(%(expressions)s AS text), ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="GROUP_CONCAT(%(expressions)s)")


def published_seconds(cluster_ids: Iterable[int]) -> dict[int, list[int]]:
    return {cluster_id: orjson.loads(f"[{joined}]") for cluster_id, joined in _joined_seconds(cluster_ids)}


@prepared
def _joined_seconds(cluster_ids: Id) -> QuerySet[Any]:
    members = Membership.objects.filter(cluster__in=cluster_ids)
    return members.values_list("cluster").annotate(all=Joined(Seconds("published")))
