"""Joins that a live stream makes too early come apart as later stories arrive."""

from dataclasses import replace

import pytest

from clustering.models import Cluster, KeepTogether, Membership
from scraper.models import Story
from tests.clustering.news import check_invariants, cluster, membership, story

pytestmark = pytest.mark.django_db


def confused(event, other, number):
    """An early report that says as much of another event as of its own."""
    own = story(event, number)
    return replace(own, text=f"{own.text} {story(other, number + 50).text}")


@pytest.fixture
def early_join():
    first = story("flood", 0)
    cluster(first, replace(first, id="copy", source="Another paper"))
    cluster(confused("fire", "flood", 1))
    cluster(story("fire", 2))
    cluster(confused("fire", "flood", 3))
    assert Cluster.objects.live().count() <= 2
    assert membership("flood-0").cluster == membership("fire-1").cluster
    return membership("flood-0").cluster


def later_news():
    for number in range(4, 12):
        cluster(story("fire", number), *([story("flood", number)] if number % 3 == 0 else []))


def test_a_wrong_join_comes_apart_and_the_larger_part_keeps_the_id(early_join):
    ids_before = dict(Membership.objects.filter(main=True).values_list("story", "pk"))
    later_news()
    assert membership("fire-2").cluster == early_join != membership("flood-0").cluster
    assert membership("flood-0").cluster == membership("flood-9").cluster == membership("copy").cluster
    assert ids_before.items() <= set(Membership.objects.values_list("story", "pk"))
    check_invariants()


def test_stories_that_an_editor_placed_stay(early_join):
    placed = Story.objects.filter(memberships__cluster=early_join, memberships__main=True)
    KeepTogether.objects.bulk_create(KeepTogether(story=each) for each in placed)
    later_news()
    assert membership("flood-0").cluster == membership("fire-1").cluster == early_join
