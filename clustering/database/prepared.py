"""Queries that every page runs, built once. Django takes about ten times as long to build one as SQLite to answer it.

    @prepared
    def headlines(cluster_ids: Id) -> QuerySet[Any]:
        return Cluster.objects.filter(pk__in=cluster_ids).values_list("pk", "headline")

    headlines([4, 7])  # a list of rows

Only the SQL is kept, never a result. The function runs once, so it must depend on nothing but its arguments.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from clustering.database.ids import id_list

# Stands for an id or a list of ids while the query is built.
type Id = Any


def prepared(build: Callable[..., QuerySet[Any, Any]]) -> Callable[..., list[Any]]:
    """The rows are tuples after values_list(), and otherwise whole models, without select_related() or defer().

    An empty list of ids gives no rows, and the database is not asked.
    """

    @cache
    def compile_query(argument_count: int) -> tuple[Any, str, tuple[Any, ...]]:
        queryset = build(*(RawSQL(f"{{{place}}}", ()) for place in range(argument_count)))
        compiler = queryset.query.get_compiler(connection.alias)
        return compiler, *compiler.as_sql()

    def run(*arguments: int | Iterable[int]) -> list[Any]:
        compiler, sql, constants = compile_query(len(arguments))
        ids = [id_list([argument] if isinstance(argument, int) else argument) for argument in arguments]
        if "NULL" in ids:
            return []
        with connection.cursor() as cursor:
            cursor.execute(sql.format(*ids), constants)
            rows = compiler.results_iter([cursor.fetchall()], tuple_expected=True)
        if not compiler.query.default_cols:
            return list(rows)
        model = compiler.query.model
        names = [field.attname for field in model._meta.concrete_fields]
        return [model.from_db(connection.alias, names, row) for row in rows]

    return run
