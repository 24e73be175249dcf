from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from clustering.engine.tracking import thresholds
from clustering.models import Cluster, Topic
from clustering.tracking import archive, candidates, searches
from clustering.tracking.archive import Settings, track
from tests.clustering.news import cluster, membership, story

pytestmark = pytest.mark.django_db

START = datetime(2021, 1, 1, tzinfo=UTC)
STEPS = 40


@pytest.fixture
def long_storyline(monkeypatch):
    """A storyline of sixteen months, then other news with its words. Limits are cut, so the archive counts as huge."""
    for module, name, value in (
        (searches, "STORIES_A_WORD", 2),
        (searches, "STORIES_A_SEARCH", 4),
        (searches, "STORIES_A_PERIOD", 2),
        (candidates, "CLUSTERS_UNSEARCHED", 2),
        (archive, "BACKGROUND_CLUSTERS", 20),
    ):
        monkeypatch.setattr(module, name, value)

    def report(name, day, title):
        return story(name, title=title, text="", published=START + timedelta(days=day))

    cluster(
        *(story(f"before {day}", published=START - timedelta(days=day)) for day in range(1, 21)),
        *(
            report(f"step {n}", 12 * n, f"Marrow inquiry on Brandvik, Karsholm: witness{n} exhibit{n} ruling{n}")
            for n in range(STEPS)
        ),
        *(report(f"after {n}", 900 + 40 * n, f"Karsholm marrow show{n} prize{n} grower{n}") for n in range(8)),
    )
    for each in Cluster.objects.all():
        Cluster.objects.filter(pk=each.pk).update(topic=Topic.objects.create(name=each.headline, cluster_count=1))
    return [membership(f"step {n}-0") for n in range(STEPS)]


def by_names(features):
    """Reports whatever shares the names, and merges nothing, so that only the choice of candidates is tested."""
    return np.where(features["names cosine"] > 0.7, 0.6, 0.1)


@pytest.mark.parametrize("seed", [0, STEPS // 2, STEPS - 1])
def test_search_alone_finds_all_of_a_long_storyline_from_any_part_of_it(long_storyline, seed):
    steps = {member.cluster_id for member in long_storyline}
    assert len(steps) >= 10

    scores = track(
        {long_storyline[seed].cluster_id: [long_storyline[seed].story_id]}, {}, settings=Settings(by_names)
    ).scores

    assert {pk: scores.get(pk) for pk in steps if scores.get(pk, thresholds.REPORT) <= thresholds.REPORT} == {}


def test_every_cluster_of_the_examples_topic_is_scored_whatever_its_words(long_storyline, monkeypatch):
    monkeypatch.setattr(archive, "_SAMPLE_OF_TOPICS", 2)
    monkeypatch.setattr(archive, "BACKGROUND_CLUSTERS", 2)
    seed = long_storyline[0]
    Cluster.objects.update(topic=seed.cluster.topic)

    scores = track({seed.cluster_id: [seed.story_id]}, {}).scores

    assert scores.keys() == set(Cluster.objects.live().values_list("pk", flat=True))
