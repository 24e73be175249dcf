from dataclasses import replace

import pytest

from clustering.changes import changing_clusters
from clustering.models import Cluster, KeepApart, KeepTogether, Membership
from clustering.tasks import cluster_arrivals
from scraper.models import Story
from scraper.stories.removal import delete_stories
from scraper.stories.store import store_imported
from tests.clustering.news import check_invariants, cluster, groups, membership, stories, story

pytestmark = pytest.mark.django_db


def split_off(*names):
    with changing_clusters() as changed:
        old = membership(names[0]).cluster
        new = Cluster.objects.create(
            topic=old.topic, first_published=old.first_published, last_published=old.last_published, rank=0
        )
        Membership.objects.filter(story__imported_id__in=names).update(cluster=new)
        changed.update([old.pk, new.pk])
    new.refresh_from_db()
    return new


def test_a_change_shows_at_once_and_a_running_writer_completes_it():
    store_imported(stories(["fire"], 4))
    cluster_arrivals()
    new = split_off("fire-2", "fire-3")
    assert (new.story_count, new.headline) == (2, story("fire", 2).title)
    cluster_arrivals()
    new.refresh_from_db()
    assert len(new.terms) == 10
    check_invariants()


@pytest.mark.parametrize(("kept_apart", "clusters"), [(False, 1), (True, 2)])
def test_a_split_heals_unless_its_halves_are_kept_apart(kept_apart, clusters):
    cluster(*stories(["fire"], 4))
    new = split_off("fire-2", "fire-3")
    if kept_apart:
        with changing_clusters():
            KeepApart.objects.create(cluster=membership("fire-0").cluster, other=new)
    cluster(story("fire", 4), story("fire", 5), story("fire", 6))
    assert len(groups()) == clusters
    check_invariants()


def test_an_editors_name_outlasts_a_merge():
    cluster(*stories(["fire"], 4))
    Cluster.objects.filter(pk=split_off("fire-2", "fire-3").pk).update(headline="The fire", renamed=True)
    cluster(story("fire", 4), story("fire", 5), story("fire", 6))
    assert Cluster.objects.live().get().headline == "The fire"


def test_a_story_that_an_editor_placed_stays_when_its_text_changes():
    placed = story("fire", 2, url="https://example.com/a")
    *_, story_id = cluster(*stories(["fire", "vote"], 2), placed)
    KeepTogether.objects.create(story_id=story_id)
    cluster(replace(placed, title=story("vote", 2).title, text=story("vote", 2).text))
    assert membership("fire-2").cluster == membership("fire-0").cluster


def test_deleting_stories_mends_their_clusters():
    copies = [replace(story("fire"), id=f"copy-{number}", source=f"Paper {number}") for number in range(2)]
    cluster(story("fire"), story("vote"), *copies)
    delete_stories(Story.objects.filter(imported_id__in=["fire-0", "vote-0"]))
    left = Cluster.objects.get()
    assert (left.story_count, left.reprint_count, left.extract_outlet) == (2, 1, "Paper 0")
    cluster(story("fire", 1), story("vote", 1))
    assert groups() == [["copy-0", "copy-1", "fire-1"], ["vote-1"]]
    assert membership("vote-1").cluster_id == left.pk + 2, "a deleted cluster's id is not used again"
    check_invariants()
