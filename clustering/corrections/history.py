"""Records corrections, and reads them back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.changes import changing_clusters
from clustering.corrections.editors import require_editor
from clustering.corrections.errors import ConflictError
from clustering.corrections.models import Correction, Move
from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Membership


@dataclass
class Edit:
    """A correction being made or undone, and the clusters whose summaries and centroids must follow."""

    correction: Correction
    changed: set[int]


@contextmanager
def correcting(author: User, kind: Correction.Kind) -> Iterator[Edit]:
    """Corrections and batches take turns, so what is read inside the block holds until it ends."""
    require_editor(author)
    with changing_clusters() as changed:
        correction = Correction.objects.create(author=author, kind=kind)
        yield Edit(correction, changed)
        correction.save()
        correction.clusters.add(*changed)


def active_corrections() -> QuerySet[Correction]:
    """Those that have not been undone, newest first."""
    return Correction.objects.filter(undone_at=None)


def require_latest(correction: Correction, related: QuerySet[Correction]) -> None:
    """Undo never overrides a later decision."""
    if later := related.filter(pk__gt=correction.pk).first():
        raise ConflictError("A later correction builds on this one. Undo that first:", later)


def require_unchanged(seen: int | None, related: QuerySet[Correction], message: str) -> None:
    """`seen` is `latest_correction()` as it was when the editor looked. None means that they do not mind."""
    if seen is not None and (later := related.filter(pk__gt=seen).first()):
        raise ConflictError(message, later)


def latest_correction() -> int:
    return Correction.objects.values_list("pk", flat=True).first() or 0


def list_corrections(cluster_id: int | None = None) -> QuerySet[Correction]:
    """Newest first. A cluster's history includes that of the clusters merged into it."""
    corrections = Correction.objects.select_related("author", "undone_by")
    if cluster_id is None:
        return corrections
    touching = Correction.clusters.through.objects.filter(cluster__in=Cluster.objects.with_absorbed([cluster_id]))
    return corrections.filter(pk__in=touching.values("correction"))


def editors_placements(cluster_ids: Collection[int]) -> dict[int, str]:
    """By membership id, the kind of correction that put it in its cluster. Its score and terms are from before."""
    return dict(_active_moves(cluster_ids))


@prepared
def _active_moves(cluster_ids: Id) -> QuerySet[Any]:
    stories = Membership.objects.filter(cluster__in=cluster_ids).values("story")
    moves = Move.objects.filter(story__in=stories, correction__undone_at=None).order_by("correction_id")
    return moves.values_list("membership_id", "correction__kind")
