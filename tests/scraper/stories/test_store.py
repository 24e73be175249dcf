from datetime import UTC, datetime

import pytest
from django.utils import timezone

from scraper.models import Arrival, Story
from scraper.parsing.items import StoryRecord
from scraper.stories.store import store_imported

pytestmark = pytest.mark.django_db


def test_importing_again_adds_nothing():
    records = [
        StoryRecord(id="1", title="Ferry returns", published=datetime(2025, 3, 4, 9, tzinfo=UTC)),
        StoryRecord(title="Notice", url="https://news.example/notices", text="The water is off."),
        StoryRecord(title="Notice", url="https://news.example/notices", text="The pool is closed."),
        StoryRecord(text="Only a text."),
        StoryRecord(text="Only a text."),
    ]
    ids = store_imported(records)
    assert len(set(ids)) == Arrival.objects.filter(live=False).count() == 4
    assert Story.objects.get(pk=ids[0]).published == Arrival.objects.get(pk=ids[0]).published == records[0].published
    Arrival.objects.all().delete()

    assert store_imported(records) == ids
    assert Story.objects.count() == 4
    assert not Arrival.objects.exists()


def test_undated_stories_keep_their_order():
    ids = store_imported(StoryRecord(title=f"Story {n}") for n in range(1200))

    assert list(Story.objects.order_by("published", "-pk").values_list("pk", flat=True)) == ids


def test_a_future_date_becomes_the_time_of_arrival():
    store_imported([StoryRecord(title="Lanterns", published=datetime(2205, 1, 1, tzinfo=UTC))])

    assert Story.objects.get().published <= timezone.now()


def test_an_edit_under_the_same_id_updates_the_story_and_outlives_a_race_with_clustering():
    [story_id] = store_imported([StoryRecord(id="7", title="Ferry returns", text="In brief.")])
    read_by_the_writer = Arrival.objects.get().revision

    assert store_imported([StoryRecord(id="7", title="Ferry returns", text="In brief. At length.")]) == [story_id]
    Arrival.objects.filter(revision=read_by_the_writer).delete()

    assert Arrival.objects.get().story.text == "In brief. At length."


def test_two_files_that_number_their_rows_alike_lose_nothing():
    first, second = [StoryRecord(id="1", title="Ferry returns")], [StoryRecord(id="1", title="Choir seeks tenors")]
    ids = store_imported(first) + store_imported(second)

    assert store_imported(first + second) == ids
    assert Story.objects.count() == 2


def test_an_address_is_made_http_or_left_out_and_a_missing_outlet_is_the_site():
    store_imported([StoryRecord(title="A", url="javascript:alert(1)"), StoryRecord(title="B", url="www.b.test/7")])

    assert list(Story.objects.order_by("pk").values_list("url", "outlet")) == [
        ("", ""),
        ("https://www.b.test/7", "b.test"),
    ]


def test_one_article_under_tracked_and_amp_links_is_imported_once():
    links = ["/ferry?utm_source=mail", "/ferry", "/ferry/amp"]

    ids = [store_imported([StoryRecord(title="Ferry returns", url=f"https://news.example{link}")]) for link in links]

    assert ids == [[Story.objects.get().pk]] * 3
