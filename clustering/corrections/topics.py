"""Corrections of topics. Each flags the topics involved as curated, so that the engine never merges them away."""

from collections.abc import Collection, Sequence

from django.contrib.auth.models import User
from django.db.models import QuerySet

from clustering.corrections.errors import ConflictError, CorrectionError
from clustering.corrections.former_summaries import save_summaries
from clustering.corrections.history import Edit, active_corrections, correcting, require_latest, require_unchanged
from clustering.corrections.lookups import checked_name, require_live_cluster, require_live_topic
from clustering.corrections.models import Correction
from clustering.corrections.wording import quoted
from clustering.models import Cluster, Topic
from clustering.topics.summaries import refresh_topics

Kind = Correction.Kind
MOST_CLUSTERS = 100


def move_cluster(author: User, cluster_id: int, topic_id: int, seen: int | None = None) -> Correction:
    with correcting(author, Kind.MOVE_CLUSTER) as edit:
        cluster, topic = require_live_cluster(cluster_id), require_live_topic(topic_id)
        require_unchanged(seen, _topic_moves([cluster.pk]), "This cluster has meanwhile changed topic.")
        if topic.is_parent:
            raise CorrectionError(f"{quoted(topic)} is a storyline. Choose one of its topics.")
        if cluster.topic == topic:
            raise CorrectionError(f"It is in the topic {quoted(topic)} already.")
        edit.correction.summary = f"Moved {quoted(cluster)} to the topic {quoted(topic)}"
        _move_to_topic(edit, [cluster], topic)
    return edit.correction


def create_topic(author: User, name: str, cluster_ids: Collection[int] = (), seen: int | None = None) -> Correction:
    """Without a name, the topic is named after its clusters."""
    if len(cluster_ids) > MOST_CLUSTERS:
        raise CorrectionError(f"Choose at most {MOST_CLUSTERS} clusters at a time.")
    with correcting(author, Kind.CREATE_TOPIC) as edit:
        clusters, name = [require_live_cluster(pk) for pk in dict.fromkeys(cluster_ids)], checked_name(name)
        require_unchanged(seen, _topic_moves(cluster_ids), "A cluster has meanwhile changed topic.")
        if not name and not clusters:
            raise CorrectionError("Give the topic a name.")
        topic = create_named(name)
        summary = f"Created the topic {quoted(name)}" if name else "Created a topic"
        if clusters:
            summary += f" for {quoted(clusters[0])}" if len(clusters) == 1 else f" for {len(clusters)} clusters"
        edit.correction.summary = summary
        _move_to_topic(edit, clusters, topic)
    return edit.correction


def create_named(name: str, is_parent: bool = False) -> Topic:
    """A new topic or storyline. It is refused if an editor has given another the same name."""
    named = Topic.objects.filter(curated=True, renamed=True, is_parent=is_parent, name__iexact=name)
    if name and (other := named.first()):
        raise ConflictError(f"There is a {other.noun} named {quoted(name)} already. Choose it, or another name.")
    return Topic.objects.create(name=name, renamed=bool(name), is_parent=is_parent)


def rename_topic(author: User, topic_id: int, name: str, seen: int | None = None) -> Correction:
    """Rename a topic or a storyline. An empty name lets the engine name it again."""
    with correcting(author, Kind.RENAME_TOPIC) as edit:
        topic, name = require_live_topic(topic_id), checked_name(name)
        require_unchanged(seen, _renames(topic), f"This {topic.noun} has meanwhile been renamed.")
        before = topic.name if topic.renamed else ""
        if name == before:
            raise CorrectionError("It has that name already." if name else "Its name is automatic already.")
        outcome = f"to {quoted(name)}" if name else "automatically"
        edit.correction.summary = f"Renamed the {topic.noun} {quoted(topic)} {outcome}"
        edit.correction.topic, edit.correction.details = topic, {"before": before}
        save_summaries(edit, topic_ids=[topic.pk])
        set_name(topic, name)
    return edit.correction


def undo_move_cluster(edit: Edit) -> None:
    correction = edit.correction
    former = correction.details["former"]
    require_latest(correction, _topic_moves([cluster_id for cluster_id, _, _ in former]))
    for cluster_id, topic_id, fixed in former:
        cluster = Cluster.objects.filter(pk=cluster_id).first()
        if cluster is None:
            continue  # It has been deleted with its stories.
        survivor = cluster.survivor
        # If the engine has merged the cluster since, the survivor took over the editor's choice of topic. The
        # survivor's earlier topic was not recorded, so it cannot be put back.
        inherited = not cluster.is_live and survivor.topic_fixed and survivor.topic_id == correction.topic_id
        if inherited and not _topic_moves([survivor.pk]):
            raise ConflictError(
                f"{quoted(cluster)} has meanwhile become part of {quoted(survivor)}. Move that instead."
            )
        # The topic that it left is curated, so it still exists.
        Cluster.objects.filter(pk=cluster.pk).update(topic=topic_id, topic_fixed=fixed)
        refresh_topics([cluster.topic_id])
        edit.changed.add(cluster.pk)
    update_curated(correction)


def undo_create_topic(edit: Edit) -> None:
    """Move the editor's clusters back, and have the topic's address lead to where the first of them went.

    If the topic has gained other clusters, it stays with those under an automatic name.
    """
    correction, topic = edit.correction, Topic.objects.get(pk=edit.correction.topic_id or 0)
    require_latest(correction, active_corrections().filter(topic=topic))
    set_name(topic, "")
    undo_move_cluster(edit)
    topic.refresh_from_db()
    if (former := correction.details["former"]) and not (topic.curated or topic.clusters.live().exists()):
        _, first_topic_id, _ = former[0]
        topic.clusters.update(topic=first_topic_id)
        Topic.record_merges({topic.pk: first_topic_id})


def undo_rename_topic(edit: Edit) -> None:
    topic = Topic.objects.get(pk=edit.correction.topic_id or 0)
    require_latest(edit.correction, _renames(topic))
    set_name(topic, edit.correction.details["before"])
    update_curated(edit.correction)


def update_curated(undone: Correction) -> None:
    """Give back to the engine those of the correction's topics that no other correction has touched."""
    others = active_corrections().exclude(topic=None).exclude(pk=undone.pk)
    Topic.objects.filter(pk__in=_topics_of(undone).difference(*map(_topics_of, others))).update(curated=False)


def _topics_of(correction: Correction) -> set[int]:
    details = correction.details
    left = (topic_id for _, topic_id, _ in details.get("former", []))
    return {pk for pk in (correction.topic_id, details.get("parent"), details.get("former_parent"), *left) if pk}


def _topic_moves(cluster_ids: Collection[int]) -> QuerySet[Correction]:
    return active_corrections().filter(kind__in=[Kind.MOVE_CLUSTER, Kind.CREATE_TOPIC], clusters__in=cluster_ids)


def _renames(topic: Topic) -> QuerySet[Correction]:
    return active_corrections().filter(kind=Kind.RENAME_TOPIC, topic=topic)


def _move_to_topic(edit: Edit, clusters: Sequence[Cluster], topic: Topic) -> None:
    correction, left = edit.correction, {cluster.topic_id for cluster in clusters}
    correction.topic, correction.cluster = topic, clusters[0] if len(clusters) == 1 else None
    correction.details = {"former": [(cluster.pk, cluster.topic_id, cluster.topic_fixed) for cluster in clusters]}
    edit.changed.update(cluster.pk for cluster in clusters)
    save_summaries(edit, edit.changed, [topic.pk])
    Cluster.objects.filter(pk__in=edit.changed).update(topic=topic, topic_fixed=True)
    Topic.objects.filter(pk__in=[topic.pk, *left]).update(curated=True)
    refresh_topics(left)


def set_name(topic: Topic, name: str) -> None:
    Topic.objects.filter(pk=topic.pk).update(name=name or topic.name, renamed=bool(name), curated=True)
    if not name:
        refresh_topics([topic.pk])
