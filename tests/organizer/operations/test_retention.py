from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from clustering.corrections.clusters import merge_clusters, rename_cluster
from clustering.corrections.links import add_link
from clustering.corrections.stories import split_cluster
from clustering.models import Cluster, Membership
from clustering.search import find_clusters, parse_query
from clustering.search.index import rebuild_index
from clustering.writer.run import cluster_waiting
from organizer.folders.editing import create_folder
from organizer.folders.filing import file_items
from organizer.models import Example, Placement, Profile, Snapshot, SnapshotEntry, Star
from organizer.operations import retention
from organizer.operations.tasks import apply_retention
from scraper.crawling.jobs import scrape_now
from scraper.models import Story
from scraper.sources.editing import add_source
from scraper.stories.removal import delete_stories
from tests.clustering.news import cluster, membership, rare_words, stories, story
from tests.loopback import Site, item, rss
from tests.organizer.news import merge

FERRY, FIRE = {"ferry-0", "ferry-1", "ferry-2"}, {"fire-0", "fire-1", "fire-2"}


@pytest.fixture
def old_news(db):
    cluster(*stories(["ferry", "fire"], 3))


def purge(*options):
    output = StringIO()
    call_command("purge", "--days", "30", *options, stdout=output)
    cluster_waiting()
    return output.getvalue()


def left():
    return set(Story.objects.values_list("imported_id", flat=True))


def ferry():
    return membership("ferry-0")


def pin(user, pinned, kind="pinned"):
    Placement.objects.create(profile=Profile.objects.create(owner=user, query="news"), cluster=pinned, kind=kind)


def judge(user, relevant):
    Example.objects.create(profile=Profile.objects.create(owner=user), story=ferry().story, relevant=relevant)


def show(user, query):
    snapshot = Snapshot.objects.create(
        profile=Profile.objects.create(owner=user, query=query), matched=1, seen_through=0
    )
    SnapshotEntry.objects.create(snapshot=snapshot, cluster=ferry().cluster, state="kept")


def pin_then_merge(user):
    pin(user, ferry().cluster)
    merge(ferry().cluster, membership("fire-0").cluster)


KEEPERS = {
    "starred": (lambda user: Star.objects.create(user=user, story=ferry().story), {"ferry-0"}),
    "story filed": (lambda user: file_items(create_folder(user, "Kept"), stories=[ferry().story]), {"ferry-0"}),
    "cluster filed": (lambda user: file_items(create_folder(user, "Kept"), clusters=[ferry().cluster]), FERRY),
    "pinned": (lambda user: pin(user, ferry().cluster), FERRY),
    "pinned, then merged": (pin_then_merge, FERRY | FIRE),
    "hidden": (lambda user: pin(user, ferry().cluster, "hidden"), set()),
    "a tracker's seed": (lambda user: judge(user, relevant=True), FERRY),
    "rejected by a tracker": (lambda user: judge(user, relevant=False), {"ferry-0"}),
    "shown by a tracker": (lambda user: show(user, query=""), FERRY),
    "shown by a query": (lambda user: show(user, query="news"), set()),
    "renamed": (lambda user: rename_cluster(user, ferry().cluster_id, "Ferries"), FERRY),
    "split": (lambda user: split_cluster(user, ferry().cluster_id, [ferry().story_id]), FERRY),
    "merged": (lambda user: merge_clusters(user, ferry().cluster_id, membership("fire-0").cluster_id), FERRY | FIRE),
    "linked": (lambda user: add_link(user, ferry().cluster_id, membership("fire-0").cluster_id, "cause"), FERRY | FIRE),
}


@pytest.mark.parametrize(("keep", "exempt"), KEEPERS.values(), ids=KEEPERS)
def test_what_people_have_kept_is_exempt_and_nothing_else(old_news, admin_user, keep, exempt):
    keep(admin_user)

    assert f"would be removed: {6 - len(exempt)}." in purge("--dry-run")
    assert left() == FERRY | FIRE
    assert f"removed: {6 - len(exempt)}." in purge()
    assert left() == exempt
    assert sum(Cluster.objects.filter(merged_into=None).values_list("story_count", flat=True)) == len(exempt)


def test_nothing_is_removed_by_default(old_news):
    apply_retention()

    with pytest.raises(CommandError, match="--days"):
        call_command("purge")
    assert left() == FERRY | FIRE


def test_an_event_stays_whole_while_it_has_a_recent_story(db):
    ages = {0: 31, 1: 29}
    cluster(*(story("ferry", number, published=timezone.now() - timedelta(days=age)) for number, age in ages.items()))
    cluster(story("fire", published=timezone.now() - timedelta(days=31)))

    purge()

    assert left() == {"ferry-0", "ferry-1"}


def test_a_story_stays_for_its_second_cluster(old_news, admin_user):
    first = ferry()
    fire = membership("fire-0").cluster
    Membership.objects.create(story=first.story, cluster=fire, main=False, published=first.published)
    pin(admin_user, fire)

    purge()

    assert left() == FIRE | {"ferry-0"}


def test_the_worker_gets_past_exempt_clusters_and_search_forgets_the_rest(old_news, admin_user, settings, monkeypatch):
    pin(admin_user, ferry().cluster)
    monkeypatch.setattr(retention, "STORIES_AT_ONCE", 1)
    query = parse_query(rare_words("fire", 1)[0])
    assert find_clusters(query).clusters

    for _ in range(3):
        retention.purge_for_a_while(retention.cutoff_for(30), seconds=0)

    assert left() == FERRY
    assert not find_clusters(query).clusters
    Placement.objects.all().delete()
    settings.ORGANIZER_RETENTION_DAYS = 30
    apply_retention()
    assert not Cluster.objects.exists()


def test_purged_stories_are_not_imported_again_until_allowed(old_news):
    purge()

    cluster(*stories(["ferry"], 3), story("flood", id="ferry-0", source="Outlet ferry 0"))
    assert list(Story.objects.values_list("title", flat=True)) == [story("flood").title]

    purge("--allow-again")
    cluster(*stories(["fire"], 3))
    assert left() >= FIRE


def test_purged_stories_are_not_scraped_again(transactional_db):
    with Site() as site:
        old = item("Ferry returns", site.url("/ferry"), pubDate="Mon, 04 Mar 2024 09:00:00 GMT")
        add_source(site.serve("/feed", rss(old)), full_text=False)
        scrape_now()
        cluster_waiting()
        assert "removed: 1." in purge()

        site.serve("/feed", rss(item("Fire spreads", site.url("/fire")), old))
        scrape_now()

    assert list(Story.objects.values_list("title", flat=True)) == ["Fire spreads"]


def test_a_purged_import_does_not_come_back_through_a_feed(transactional_db):
    with Site() as site:
        cluster(story("ferry", id="", url=site.url("/ferry"), title="Ferry returns"))
        purge()

        old = item("Ferry returns", site.url("/ferry"), pubDate="Mon, 04 Mar 2024 09:00:00 GMT")
        add_source(site.serve("/feed", rss(old)))
        assert scrape_now() == []

    assert not Story.objects.exists()


@pytest.mark.parametrize("by_worker", [False, True])
def test_purging_frees_the_space_in_the_search_index(transactional_db, settings, by_worker):
    def size():
        table = (
            "sum(length(block)) FROM search_terms_data"
            if connection.vendor == "sqlite"
            else "count(*) FROM search_terms"
        )
        with connection.cursor() as cursor:
            return cursor.execute(f"SELECT {table}").fetchone()[0]

    rebuild_index()
    cluster(*stories([f"event {number}" for number in range(10)], 3), story("today", published=timezone.now()))
    before = size()
    settings.ORGANIZER_RETENTION_DAYS = 30

    apply_retention() if by_worker else purge()

    assert size() < before / 5
    assert find_clusters(parse_query("lang:en")).story_count == 1
    delete_stories(Story.objects.all())
