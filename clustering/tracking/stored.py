"""Reads clusters and stories as the tracker's items."""

from collections.abc import Collection, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from django.db.models import QuerySet

from clustering.database.prepared import Id, prepared
from clustering.engine.arrays import Flags, Records
from clustering.engine.detection.centroids import CENTROID, from_stories
from clustering.engine.preparation import with_languages
from clustering.engine.text.analysis import Analyser
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.tracking.items import ITEM, make_items
from clustering.models import Centroid
from clustering.writer.reading import read_stories

# Small batches keep the memory that a web process holds on to small.
_READ_AT_ONCE = 250


class Items(NamedTuple):
    """Each field has one entry for each item. A story that was read on its own has the cluster id 0."""

    cluster_ids: list[int]
    languages: list[str]
    items: Records

    def select(self, chosen: Flags) -> Items:
        return Items(
            list(compress(self.cluster_ids, chosen)), list(compress(self.languages, chosen)), self.items[chosen]
        )


def read_clusters(cluster_ids: Collection[int], languages: Collection[str] | None = None) -> Items:
    """The live clusters among these that have a centroid, in order of id, and only in `languages` if given."""
    ids = sorted(cluster_ids)
    batches = (ids[start : start + _READ_AT_ONCE] for start in range(0, len(ids), _READ_AT_ONCE))
    return join(*(_read_batch(batch, languages) for batch in batches))


def _read_batch(cluster_ids: Sequence[int], languages: Collection[str] | None) -> Items:
    rows = sorted(row for row in _live_centroids(cluster_ids) if languages is None or row[1] in languages)
    if not rows:
        return join()
    ids, found_languages, records, topics, topic_sizes = map(list, zip(*rows, strict=True))
    items = make_items(np.frombuffer(b"".join(records), dtype=CENTROID), found_languages)
    items["topic"], items["topic_size"] = topics, topic_sizes
    return Items(ids, found_languages, items)


@prepared
def _live_centroids(cluster_ids: Id) -> QuerySet[Any]:
    live = Centroid.objects.filter(pk__in=cluster_ids, cluster__merged_into=None)
    return live.values_list("pk", "cluster__language", "record", "cluster__topic", "cluster__topic__cluster_count")


def read_lone_stories(story_ids: Sequence[int]) -> Items:
    """Words are weighed by general usage, since the archive's counts are too large to load for a few stories."""
    if not story_ids:
        return join()
    articles = with_languages(read_stories(story_ids).articles)
    analysis = Analyser().analyse(articles)
    centroids = from_stories(analysis, Frequencies().weigh(analysis))
    languages = [article.language for article in articles]
    return Items([0] * len(articles), languages, make_items(centroids, languages))


def join(*parts: Items) -> Items:
    return Items(
        [pk for part in parts for pk in part.cluster_ids],
        [language for part in parts for language in part.languages],
        np.concatenate([np.empty(0, ITEM), *(part.items for part in parts)]),
    )
