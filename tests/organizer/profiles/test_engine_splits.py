"""When the engine takes back a wrong join, the part that leaves is no news to anyone."""

import pytest

from organizer.alerts.channels import turn_on
from organizer.alerts.watching import check_profiles
from organizer.models import Profile
from organizer.profiles.placements import place_cluster
from organizer.profiles.updates import create_profile, update_profile
from organizer.reading.read_state import mark_read, read_clusters
from organizer.reading.watermarks import latest_watermark
from organizer.trackers.editing import give_feedback
from organizer.visibility.mutes import Mutes
from tests.clustering.news import cluster, membership, story
from tests.clustering.writer.test_reviews import confused


@pytest.fixture
def joined(db):
    for each in (story("flood", 0), confused("fire", "flood", 1), story("fire", 2)):
        cluster(each)
    assert membership("flood-0").cluster == membership("fire-1").cluster
    return membership("flood-0").cluster


def split_off():
    """Only the fire gains stories, so the flood leaves with none that is new."""
    for number in range(4, 20):
        cluster(story("fire", number))
        check_profiles(seconds=60)
    assert membership("flood-0").cluster != membership("fire-2").cluster
    return membership("flood-0").cluster_id


def follow(reader):
    return create_profile(Profile(owner=reader, name="All", query="lang:en"))


def updated_rows(client, profile):
    update_profile(profile)
    return {row.cluster.pk: row for row in client.get(profile.get_absolute_url()).context["rows"]}


def test_the_part_is_not_new_announced_or_unread(client, reader, joined):
    profile = follow(reader)
    turn_on(profile, "feed")
    mark_read(reader, [joined.pk], latest_watermark())

    part = split_off()

    row = updated_rows(client, profile)[part]
    assert (row.state, row.new_stories) == ("kept", 0)
    assert not profile.alerts.filter(cluster=part).exists()
    assert read_clusters(reader, [part], Mutes()) == {part}


def test_neither_part_of_a_hidden_or_rejected_cluster_comes_back(client, reader, joined):
    profile, tracker = follow(reader), create_profile(Profile(owner=reader, name="Tracker"))
    place_cluster(profile, joined, "hidden")
    give_feedback(tracker, False, clusters=[joined])

    parts = {split_off(), membership("fire-2").cluster_id}

    assert parts.isdisjoint(updated_rows(client, profile))
    assert {each.pk for each in client.get(tracker.get_absolute_url()).context["rejected_clusters"]} == parts
