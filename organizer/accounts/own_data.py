"""Exporting and deleting what belongs to one user. Both follow the same relations, so neither can miss a table."""

from operator import attrgetter
from typing import Any

from django.contrib.admin.utils import NestedObjects
from django.contrib.auth.models import User
from django.db import models, transaction

from clustering.models import Cluster
from organizer.accounts.roles import keep_an_administrator, role_of
from scraper.models import Story

CREDENTIAL_WORDS = ("digest", "secret", "token")


def export_own_data(user: User) -> dict[str, Any]:
    """Each kind of record by name, and a line on every story and cluster that those refer to."""
    collector = NestedObjects(using="default")
    collector.collect([user])
    account = {"username": user.username, "email": user.email, "role": role_of(user), "joined": user.date_joined}
    exported: dict[str, Any] = {"account": account}
    referred: dict[Any, set[int]] = {Story: set(), Cluster: set()}
    for records in collector.model_objs.values():
        model = next(iter(records))._meta.model
        if model._meta.app_label == "organizer":
            fields = [field for field in model._meta.concrete_fields if _is_exported(field)]
            rows = [
                {field.attname: field.value_from_object(record) for field in fields}
                for record in sorted(records, key=attrgetter("pk"))
            ]
            exported[str(model._meta.verbose_name_plural).replace(" ", "_")] = rows
            for field in fields:
                if field.related_model in referred:
                    referred[field.related_model].update(row[field.attname] for row in rows)
    stories = Story.objects.only("title", "url", "outlet", "published").in_bulk(referred[Story] - {None})
    exported["stories"] = [
        {"id": pk, "title": story.title, "url": story.url, "source": story.outlet, "published": story.published}
        for pk, story in stories.items()
    ]
    clusters = Cluster.objects.only("headline").in_bulk(referred[Cluster] - {None})
    exported["clusters"] = [{"id": pk, "headline": cluster.headline} for pk, cluster in clusters.items()]
    return exported


def _is_exported(field: models.Field[Any, Any]) -> bool:
    return not isinstance(field, models.BinaryField) and not any(word in field.name for word in CREDENTIAL_WORDS)


@transaction.atomic
def delete_account(user: User) -> None:
    keep_an_administrator(without=user)
    user.delete()
