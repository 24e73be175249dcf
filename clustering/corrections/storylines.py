"""Corrections that move a topic into a storyline or out of one. `rename_topic` renames a storyline."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from clustering.corrections.errors import CorrectionError
from clustering.corrections.former_summaries import save_summaries
from clustering.corrections.history import Edit, active_corrections, correcting, require_latest, require_unchanged
from clustering.corrections.lookups import checked_name, require_live_topic
from clustering.corrections.models import Correction
from clustering.corrections.topics import create_named, set_name, update_curated
from clustering.corrections.wording import quoted
from clustering.models import Topic
from clustering.topics.summaries import summarise_topics

Kind = Correction.Kind


def move_topic(author: User, topic_id: int, parent_id: int | None, seen: int | None = None) -> Correction:
    """Move a topic into a storyline or, given none, out of the one that it is in."""
    with correcting(author, Kind.MOVE_TOPIC) as edit:
        topic = _require_movable(topic_id, seen)
        parent = None if parent_id is None else require_live_topic(parent_id)
        if parent and not parent.is_parent:
            raise CorrectionError(f"{quoted(parent)} is not a storyline.")
        if topic.parent == parent:
            raise CorrectionError(f"It is in {quoted(parent)} already." if parent else "It is not in a storyline.")
        where = f"to the storyline {quoted(parent)}" if parent else f"out of the storyline {quoted(topic.parent)}"
        edit.correction.summary = f"Moved the topic {quoted(topic)} {where}"
        _move(edit, topic, parent_id)
    return edit.correction


def create_storyline(author: User, topic_id: int, name: str = "", seen: int | None = None) -> Correction:
    """Put a topic in a new storyline. Without a name, the storyline is named after its clusters."""
    with correcting(author, Kind.CREATE_STORYLINE) as edit:
        topic, name = _require_movable(topic_id, seen), checked_name(name)
        if not name and not topic.cluster_count:
            raise CorrectionError("Give the storyline a name.")
        created = f"the storyline {quoted(name)}" if name else "a storyline"
        edit.correction.summary = f"Created {created} for the topic {quoted(topic)}"
        _move(edit, topic, create_named(name, is_parent=True).pk)
    return edit.correction


def undo_move_topic(edit: Edit) -> None:
    correction, details = edit.correction, edit.correction.details
    topic = Topic.objects.get(pk=correction.topic_id or 0)
    require_latest(correction, _moves(topic))
    _set_parent(topic, details["former_parent"], details["fixed"])
    update_curated(correction)


def undo_create_storyline(edit: Edit) -> None:
    """Move the topic back, and have the storyline's address lead to it.

    If the engine has given the storyline other topics, it stays with those under an automatic name.
    """
    correction = edit.correction
    parent = Topic.objects.get(pk=correction.details["parent"])
    involving = Q(topic=parent) | Q(details__parent=parent.pk) | Q(details__former_parent=parent.pk)
    require_latest(correction, active_corrections().filter(involving))
    set_name(parent, "")
    undo_move_topic(edit)
    if correction.topic_id and not parent.children.exists():
        Topic.record_merges({parent.pk: correction.topic_id})


def _require_movable(topic_id: int, seen: int | None) -> Topic:
    topic = require_live_topic(topic_id)
    if topic.is_parent:
        raise CorrectionError(f"{quoted(topic)} is a storyline, which cannot be put in another. Move its topics.")
    require_unchanged(seen, _moves(topic), "This topic has meanwhile been moved.")
    return topic


def _moves(topic: Topic) -> QuerySet[Correction]:
    return active_corrections().filter(kind__in=[Kind.MOVE_TOPIC, Kind.CREATE_STORYLINE], topic=topic)


def _move(edit: Edit, topic: Topic, parent_id: int | None) -> None:
    """The topic and both storylines become curated, so that the engine leaves all three for undo to find."""
    involved = [pk for pk in (topic.pk, topic.parent_id, parent_id) if pk]
    edit.correction.topic = topic
    edit.correction.details = {"parent": parent_id, "former_parent": topic.parent_id, "fixed": topic.parent_fixed}
    save_summaries(edit, topic_ids=involved)
    Topic.objects.filter(pk__in=involved).update(curated=True)
    _set_parent(topic, parent_id, fixed=True)


def _set_parent(topic: Topic, parent_id: int | None, fixed: bool) -> None:
    left, topic.parent_id, topic.parent_fixed = topic.parent_id, parent_id, fixed
    topic.save(update_fields=["parent", "parent_fixed"])
    summarise_topics([pk for pk in (topic.pk, left) if pk])
