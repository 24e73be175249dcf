"""A storyline at a glance: its totals, and its chapters with their leading events."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from django.db.models import Case, Count, Q, QuerySet, When, Window
from django.db.models.functions import RowNumber

from clustering.lookups import clusters_in_order
from clustering.models import Cluster, Membership, Topic
from organizer.reading.listing import walk
from organizer.reading.rows import Row
from organizer.visibility.clusters import Viewer
from organizer.visibility.mutes import Mutes
from organizer.visibility.topics import VisibleTopic, visible_topics

MOST_CHAPTERS = 12
LEADING_EVENTS = 3
# More are read than are shown, since some may be muted.
EVENTS_TRIED = 20


class Section(NamedTuple):
    chapter: VisibleTopic | None  # None for the events that are in no chapter
    cluster_count: int
    rows: list[Row]


def chapters_of(storyline: Topic) -> list[Topic]:
    """Its largest topics, in the order in which they began. Those that an editor named are chosen first."""
    largest = storyline.children.filter(cluster_count__gt=0).order_by("-renamed", "-cluster_count", "pk")
    chapters = [topic for topic in largest[:MOST_CHAPTERS] if topic.is_chapter]
    return sorted(chapters, key=lambda topic: (topic.first_published, topic.pk))


def leading_events(clusters: QuerySet[Cluster], chapters: Sequence[Topic], mutes: Mutes) -> list[Cluster]:
    """The best covered events of each chapter, then of the rest, with any muted ones that were passed over."""
    section = Case(*(When(topic=topic, then=place) for place, topic in enumerate(chapters)), default=len(chapters))
    place = Window(RowNumber(), partition_by=section, order_by=("-outlet_count", "-story_count", "pk"))
    best = clusters.annotate(section=section, place=place).filter(place__lte=EVENTS_TRIED)
    section_of = dict(best.order_by("place").values_list("pk", "section"))
    chosen = []
    shown: dict[int, int] = defaultdict(int)
    for _, cluster, is_muted in walk([clusters_in_order(list(section_of))], Viewer(mutes)):
        if shown[section_of[cluster.pk]] < LEADING_EVENTS:
            shown[section_of[cluster.pk]] += not is_muted
            chosen.append(cluster)
    return sorted(chosen, key=lambda cluster: (section_of[cluster.pk], cluster.first_published, cluster.pk))


def in_sections(rows: Sequence[Row], storyline: Topic, chapters: Sequence[Topic], mutes: Mutes) -> list[Section]:
    """A chapter whose leading events are all muted is left out."""
    visible = visible_topics(chapters, mutes)
    rows_of = defaultdict(list)
    for row in rows:
        rows_of[visible.get(row.cluster.topic_id)].append(row)
    others = storyline.cluster_count - sum(chapter.cluster_count for chapter in chapters)
    return [Section(chapter, chapter.cluster_count if chapter else others, each) for chapter, each in rows_of.items()]


def totals(clusters: QuerySet[Cluster]) -> dict[str, int]:
    """The numbers of `stories` and of independent `outlets`."""
    independent = Q(reprint_of=None) & ~Q(story__outlet="")
    return Membership.objects.filter(cluster__in=clusters, main=True).aggregate(
        stories=Count("pk"), outlets=Count("story__outlet", distinct=True, filter=independent)
    )
