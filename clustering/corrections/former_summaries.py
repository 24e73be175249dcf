"""Lets undo bring back the headlines, terms and topic names that a correction replaced.

They depend on the order in which stories arrived, so working them out again would give others. Each is saved with a
signature of what it was made from, and comes back only if that is the same after the undo.
"""

import hashlib
from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import Case, When
from django.db.models.functions import MD5

from clustering.changes import writer_state
from clustering.corrections.history import Edit
from clustering.corrections.models import FormerSummary
from clustering.engine.summaries.headlines import present
from clustering.lookups import parent_topics
from clustering.models import Centroid, Cluster, Membership, Topic, TopicCentroid
from scraper.models import Story

_CLUSTER_FIELDS = ("headline_story_id", "extract", "extract_outlet", "terms", "language")


def save_summaries(edit: Edit, cluster_ids: Collection[int] = (), topic_ids: Collection[int] = ()) -> None:
    """Call it before changing these clusters or topics. The clusters' own topics and storylines are saved too."""
    clusters = list(Cluster.objects.listed().filter(pk__in=cluster_ids))
    parents = parent_topics([*topic_ids, *(cluster.topic_id for cluster in clusters)])
    topics = Topic.objects.filter(pk__in={*parents, *parents.values()})
    summaries = [*map(_cluster_summary, clusters), *map(_topic_summary, topics)]
    for summary in summaries:
        summary.correction = edit.correction
    FormerSummary.objects.bulk_create(summaries)


def restore_summaries(edit: Edit) -> None:
    """Call it once the undo's changes have been recounted.

    When corrections are undone out of order, the summary that fits is one that an earlier correction saved.
    """
    own = edit.correction.former_summaries
    saved = FormerSummary.objects.filter(correction__lte=edit.correction).order_by("-correction_id", "pk")
    for cluster in Cluster.objects.listed().filter(pk__in=own.values("cluster")):
        if summary := saved.filter(cluster=cluster, signature=_cluster_signature(cluster)).first():
            _restore_cluster(cluster, summary)
    for topic in Topic.objects.live().filter(pk__in=own.values("topic")):
        if summary := saved.filter(topic=topic, signature=_topic_signature(topic)).first():
            _restore_topic(topic, summary)


def automatic_headline(cluster: Cluster) -> str:
    if not cluster.renamed:
        return cluster.headline
    # A merged cluster's central story may have been deleted. Its headline is then chosen if the merge is undone.
    central = Story.objects.filter(pk=cluster.headline_story_id or 0).first()
    return present(central.title, central.text, central.outlet).headline if central else cluster.headline


def _cluster_summary(cluster: Cluster) -> FormerSummary:
    fields = {name: getattr(cluster, name) for name in _CLUSTER_FIELDS} | {"headline": automatic_headline(cluster)}
    centroid = Centroid.objects.filter(pk=cluster.pk).values("last_day", "record", "fingerprints").first()
    return FormerSummary(cluster=cluster, signature=_cluster_signature(cluster), fields=fields, **dict(centroid or {}))


def _topic_summary(topic: Topic) -> FormerSummary:
    fields = {"subject": topic.subject} | ({} if topic.renamed else {"name": topic.name})
    centroid = TopicCentroid.objects.filter(pk=topic.pk).values("last_day", "record").first()
    return FormerSummary(topic=topic, signature=_topic_signature(topic), fields=fields, **dict(centroid or {}))


def _restore_cluster(cluster: Cluster, summary: FormerSummary) -> None:
    given_name = {"headline": cluster.headline} if cluster.renamed else {}
    Cluster.objects.filter(pk=cluster.pk).update(**summary.fields | given_name)
    if summary.last_day is not None:
        Centroid(
            cluster=cluster, last_day=summary.last_day, record=summary.record, fingerprints=summary.fingerprints
        ).save()


def _restore_topic(topic: Topic, summary: FormerSummary) -> None:
    given_name = {"name": topic.name} if topic.renamed else {}
    Topic.objects.filter(pk=topic.pk).update(**summary.fields | given_name)
    if summary.last_day is not None:
        running = topic.cluster_count > 1
        TopicCentroid(topic=topic, running=running, last_day=summary.last_day, record=summary.record).save()


def _cluster_signature(cluster: Cluster) -> str:
    originals = Membership.objects.filter(cluster=cluster, main=True, reprint_of=None).order_by("story")
    return _signature(originals.values_list("story", "story__outlet", "story__title", MD5("story__text")))


def _topic_signature(topic: Topic) -> str:
    given_name = Case(When(renamed=True, then="headline"))
    return _signature(Cluster.objects.listed().under([topic.pk]).order_by("pk").values_list("pk", given_name))


def _signature(rows: Iterable[tuple[Any, ...]]) -> str:
    """It covers the engine's format, since a centroid of another format must not come back."""
    return hashlib.sha256(repr([writer_state().format, *rows]).encode()).hexdigest()
