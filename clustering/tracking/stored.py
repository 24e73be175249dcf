"""Reads clusters and stories as the tracker's items."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from clustering.engine.arrays import Records
from clustering.engine.detection.centroids import CENTROID, from_stories
from clustering.engine.preparation import with_languages
from clustering.engine.text.analysis import Analyser
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.tracking.items import ITEM, make_items
from clustering.models import Centroid, survivor_id_of
from clustering.writer.reading import read_stories

# Small batches keep the memory that a web process holds on to small.
_READ_AT_ONCE = 250


class Items(NamedTuple):
    """Each field has one entry for each item. A story that was read on its own has the cluster id 0."""

    cluster_ids: list[int]
    languages: list[str]
    items: Records


def read_clusters(cluster_ids: Collection[int], languages: Collection[str] | None = None) -> Items:
    """The live clusters among these that have a centroid, in order of id, and only in `languages` if given."""
    ids = sorted(cluster_ids)
    batches = (ids[start : start + _READ_AT_ONCE] for start in range(0, len(ids), _READ_AT_ONCE))
    return join(*(_read_batch(batch, languages) for batch in batches))


def _read_batch(cluster_ids: Sequence[int], languages: Collection[str] | None) -> Items:
    found = Centroid.objects.filter(pk__in=cluster_ids)
    fields = found.values_list("pk", "cluster__language", "record", survivor_id_of("cluster"))
    rows = sorted(
        (pk, language, record)
        for pk, language, record, survivor in fields
        if survivor == pk and (languages is None or language in languages)
    )
    centroids = np.frombuffer(b"".join(record for _, _, record in rows), dtype=CENTROID)
    return _items([pk for pk, _, _ in rows], [language for _, language, _ in rows], centroids)


def read_lone_stories(story_ids: Sequence[int]) -> Items:
    """Words are weighed by general usage, since the archive's counts are too large to load for a few stories."""
    if not story_ids:
        return join()
    articles = with_languages(read_stories(story_ids).articles)
    analysis = Analyser().analyse(articles)
    centroids = from_stories(analysis, Frequencies().weigh(analysis))
    return _items([0] * len(articles), [article.language for article in articles], centroids)


def join(*parts: Items) -> Items:
    return Items(
        [pk for part in parts for pk in part.cluster_ids],
        [language for part in parts for language in part.languages],
        np.concatenate([np.empty(0, ITEM), *(part.items for part in parts)]),
    )


def _items(cluster_ids: list[int], languages: list[str], centroids: Records) -> Items:
    return Items(cluster_ids, languages, make_items(centroids, languages))
