"""Quick ways to read many memberships."""

from collections.abc import Collection
from typing import Any

from django.db.models import Aggregate, BigIntegerField, Func, TextField

from clustering.ids import among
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


def numbers_by_cluster(cluster_ids: Collection[int], column: str | Func) -> dict[int, list[int]]:
    """A number from each membership. They come as one row a cluster, since SQLite gives up the GIL for every row."""
    if not cluster_ids:
        return {}
    rows = Membership.objects.filter(cluster__in=among(cluster_ids)).values_list("cluster").annotate(all=Joined(column))
    return {cluster_id: list(map(int, joined.split(","))) for cluster_id, joined in rows}
