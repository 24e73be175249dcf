"""Quick ways to read many memberships."""

from collections.abc import Callable, Iterable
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
    template = "STRING_AGG(CAST(%(expressions)s AS text), ',')"
    output_field = TextField()

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, template="GROUP_CONCAT(%(expressions)s)")


def _numbers_by_cluster(column: str | Func) -> Callable[[Iterable[int]], dict[int, list[int]]]:
    """Reads a number from each membership. They come as one row a cluster, since SQLite gives up the GIL every row."""

    @prepared
    def rows(cluster_ids: Id) -> QuerySet[Any]:
        return Membership.objects.filter(cluster__in=cluster_ids).values_list("cluster").annotate(all=Joined(column))

    return lambda cluster_ids: {cluster_id: orjson.loads(f"[{joined}]") for cluster_id, joined in rows(cluster_ids)}


membership_ids = _numbers_by_cluster("pk")
published_seconds = _numbers_by_cluster(Seconds("published"))
