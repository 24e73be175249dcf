"""Undoes a correction of any kind."""

from collections.abc import Callable

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from clustering.changes import changing_clusters
from clustering.corrections.clusters import undo_rename_cluster
from clustering.corrections.editors import require_editor
from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.former_summaries import restore_summaries
from clustering.corrections.history import Edit
from clustering.corrections.links import undo_add_link, undo_remove_link
from clustering.corrections.models import Correction
from clustering.corrections.storylines import undo_create_storyline, undo_move_topic
from clustering.corrections.topics import undo_create_topic, undo_move_cluster, undo_rename_topic
from clustering.corrections.undo_moves import undo_moves

Kind = Correction.Kind
_UNDO: dict[str, Callable[[Edit], None]] = {
    Kind.REMOVE_STORIES: undo_moves,
    Kind.MOVE_STORIES: undo_moves,
    Kind.ADD_STORIES: undo_moves,
    Kind.CREATE_CLUSTER: undo_moves,
    Kind.SPLIT_CLUSTER: undo_moves,
    Kind.MERGE_CLUSTERS: undo_moves,
    Kind.RENAME_CLUSTER: undo_rename_cluster,
    Kind.MOVE_CLUSTER: undo_move_cluster,
    Kind.CREATE_TOPIC: undo_create_topic,
    Kind.RENAME_TOPIC: undo_rename_topic,
    Kind.MOVE_TOPIC: undo_move_topic,
    Kind.CREATE_STORYLINE: undo_create_storyline,
    Kind.ADD_LINK: undo_add_link,
    Kind.REMOVE_LINK: undo_remove_link,
}


@transaction.atomic
def undo_correction(author: User, correction_id: int) -> Correction:
    """Any editor may undo any correction. It stays in the history, with who undid it."""
    require_editor(author)
    with changing_clusters() as changed:
        correction = Correction.objects.filter(pk=correction_id).first()
        if correction is None:
            raise CorrectionError(f"There is no correction {correction_id}.")
        if correction.undone_at:
            raise ConflictError(f"That has been undone already, by {correction.undoer_name}.")
        edit = Edit(correction, changed)
        _UNDO[correction.kind](edit)
        Correction.objects.filter(pk=correction.pk).update(undone_by=author, undone_at=timezone.now())
    restore_summaries(edit)
    correction.refresh_from_db()
    return correction
