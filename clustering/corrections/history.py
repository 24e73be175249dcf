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
from clustering.corrections.models import Correction, Move, Redirect
from clustering.database.prepared import Id, prepared
from clustering.models import Cluster, Membership


@dataclass
class Edit:
    """A correction that is being made or undone, with the ids of the clusters that it has changed so far."""

    correction: Correction
    changed: set[int]


@contextmanager
def correcting(author: User, kind: Correction.Kind) -> Iterator[Edit]:
    """Make and record one correction.

    No batch or other correction can run meanwhile, so whatever is read inside the block stays true until it ends.
    """
    require_editor(author)
    with changing_clusters() as changed:
        correction = Correction.objects.create(author=author, kind=kind)
        yield Edit(correction, changed)
        correction.save()
        correction.clusters.add(*changed)


def active_corrections() -> QuerySet[Correction]:
    """The corrections that have not been undone, newest first."""
    return Correction.objects.filter(undone_at=None)


def require_latest(correction: Correction, related: QuerySet[Correction]) -> None:
    """Refuse to undo a correction if a related one came after it, since that later decision would be lost."""
    if later := related.filter(pk__gt=correction.pk).first():
        raise ConflictError("A later correction builds on this one. Undo that first:", later)


def require_unchanged(seen: int | None, related: QuerySet[Correction], message: str) -> None:
    """Refuse if a related correction was made after the editor opened the form.

    `seen` is what `latest_correction()` gave at that time. None skips the check.
    """
    if seen is not None and (later := related.filter(pk__gt=seen).first()):
        raise ConflictError(message, later)


def latest_correction() -> int:
    return Correction.objects.values_list("pk", flat=True).first() or 0


def list_corrections(cluster_id: int | None = None) -> QuerySet[Correction]:
    """All corrections or one cluster's, newest first. A cluster's include those of the clusters merged into it."""
    corrections = Correction.objects.select_related("author", "undone_by")
    if cluster_id is None:
        return corrections
    touching = Correction.clusters.through.objects.filter(cluster__in=Cluster.objects.with_absorbed([cluster_id]))
    return corrections.filter(pk__in=touching.values("correction"))


def holding_editors_merges(cluster_ids: Collection[int]) -> set[int]:
    """Those of these live clusters that have absorbed another through a correction, which may yet be undone."""
    merges = Redirect.objects.filter(cluster__merged_into__in=cluster_ids, correction__undone_at=None)
    return set(merges.values_list("cluster__merged_into", flat=True))


def editors_placements(cluster_ids: Collection[int]) -> dict[int, str]:
    """For each membership that an editor put in these clusters, the kind of correction that did it.

    Pages show this instead of the membership's score and terms, which explain the engine's earlier choice.
    """
    return dict(_active_moves(cluster_ids))


@prepared
def _active_moves(cluster_ids: Id) -> QuerySet[Any]:
    stories = Membership.objects.filter(cluster__in=cluster_ids).values("story")
    moves = Move.objects.filter(story__in=stories, correction__undone_at=None).order_by("correction_id")
    return moves.values_list("membership_id", "correction__kind")
