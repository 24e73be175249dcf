"""A topic as one user sees it.

Its name may have a muted word. And when its clusters share too few words it is a headline, perhaps a muted outlet's.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple

from clustering.engine.summaries.headlines import present
from clustering.engine.text.shortening import shorten
from clustering.engine.topics.naming import LONGEST_NAME
from clustering.lookups import clusters_by_id
from clustering.models import Cluster, Membership, Topic
from organizer.models.titles import opening_of
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.visibility.mutes import Mutes

TERMS_IN_A_NAME = 3
CLUSTERS_TRIED = 30
NAMELESS = "Muted topic"


class VisibleTopic(NamedTuple):
    pk: int
    name: str
    subject: str
    curated: bool
    cluster_count: int
    first_published: datetime
    last_published: datetime
    is_parent: bool
    is_chapter: bool
    storyline: VisibleTopic | None = None


def visible_topics(topics: Iterable[Topic], mutes: Mutes) -> dict[int, VisibleTopic]:
    topics = list(topics)
    names = {topic.pk: topic.name for topic in topics}
    names |= _replacement_names({topic.pk: topic.name for topic in topics if not topic.renamed}, mutes)
    names |= {topic_id: _unmuted_name(topic_id, mutes) for topic_id in _with_muted_words(names, mutes)}
    return {
        topic.pk: VisibleTopic(
            pk=topic.pk,
            name=names[topic.pk],
            subject=topic.subject,
            curated=topic.curated,
            cluster_count=topic.cluster_count,
            first_published=topic.first_published,
            last_published=topic.last_published,
            is_parent=topic.is_parent,
            is_chapter=topic.is_chapter,
        )
        for topic in topics
    }


def visible_topic(topic: Topic, mutes: Mutes) -> VisibleTopic:
    """With its storyline."""
    storyline = topic.storyline
    visible = visible_topics(filter(None, [topic, storyline]), mutes)
    return visible[topic.pk]._replace(storyline=visible[storyline.pk] if storyline else None)


def _with_muted_words(names: dict[int, str], mutes: Mutes) -> set[int]:
    """A topic has no language of its own, so its name is read in each of its clusters'."""
    if not mutes.has_words:
        return set()
    languages = Cluster.objects.under(names).values_list("topic", "topic__parent", "language").distinct()
    pairs = {(pk, language) for *topic_ids, language in languages for pk in topic_ids if pk in names}
    return {pk for pk, language in pairs if mutes.hides_text(names[pk], language)}


def _unmuted_name(topic_id: int, mutes: Mutes) -> str:
    """The headline of the topic's best covered cluster that is not muted."""
    clusters = Cluster.objects.listed().under([topic_id]).order_by("-outlet_count", "-pk")[:CLUSTERS_TRIED]
    visible = visible_clusters(clusters, Viewer(mutes)).values()
    return next((shorten(cluster.headline, LONGEST_NAME) for cluster in visible), NAMELESS)


def _replacement_names(names: dict[int, str], mutes: Mutes) -> dict[int, str]:
    """For each topic named by a muted story, the headline that its cluster shows, or its terms if it is muted too."""
    cluster_of = _named_by_muted_stories(names, mutes) if mutes.outlets else {}
    clusters = clusters_by_id(cluster_of.values())
    visible = visible_clusters(clusters.values(), Viewer(mutes))
    return {
        topic_id: shorten(visible[pk].headline, LONGEST_NAME)
        if pk in visible
        else ", ".join(clusters[pk].terms[:TERMS_IN_A_NAME]) or NAMELESS
        for topic_id, pk in cluster_of.items()
        if pk in clusters
    }


def _named_by_muted_stories(names: dict[int, str], mutes: Mutes) -> dict[int, int]:
    """By topic, the id of that story's cluster. A name outlasts its cluster's headline, so stories are compared."""
    muted = Membership.objects.filter(cluster__in=Cluster.objects.under(names), story__outlet__in=mutes.outlets)
    stories = muted.values_list(
        "cluster__topic",
        "cluster__topic__parent",
        "cluster",
        "story__title",
        opening_of("story__text"),
        "story__outlet",
    )
    return {
        topic_id: cluster_id
        for *topic_ids, cluster_id, title, opening, outlet in stories
        for topic_id in topic_ids
        if topic_id in names
        # The first test is the quick one. The second rules out a name such as "New York" that a title only mentions.
        if names[topic_id].removesuffix("…") in (title or opening)
        and shorten(present(title, opening, outlet).headline, LONGEST_NAME) == names[topic_id]
    }
