from datetime import UTC, datetime

import pytest

from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.stories.removal import delete_stories
from scraper.stories.store import store_imported, store_records
from tests.scraper.texts import FERRY_REPORT

pytestmark = pytest.mark.django_db
PAYWALL = (
    "Subscribe to read this article. " * 2 + "Our journalism depends on readers like you, so please sign in today."
)
EARNINGS = "{} Corp reported quarterly earnings on Monday that beat the estimates of analysts, and its shares rose."
CORRECTED = FERRY_REPORT.replace("sixty", "seventy")


def line(title, text="", day=0, hour=0, path=""):
    published = datetime(2025, 3, day, hour, tzinfo=UTC) if day else None
    return StoryRecord(id="1", title=title, text=text, published=published, url=path and f"https://news.example{path}")


def stored():
    return sorted(Story.objects.values_list("title", "text"))


EDITS = {
    "a new text on the same date": (line("Ferry returns", "In brief.", 1), line("Ferry returns", "At length.", 1)),
    "a corrected text": (line("Ferry returns", FERRY_REPORT), line("Ferry returns", CORRECTED)),
    "a longer text, days later": (line("Ferry returns", FERRY_REPORT[:200], 1), line("Ferry returns", FERRY_REPORT, 4)),
    "a text at last": (line("Ferry returns"), line("Ferry returns", FERRY_REPORT)),
    "a new headline": (line("Ferry returns", FERRY_REPORT), line("Harbour has a new landing stage", FERRY_REPORT)),
    "a new headline in Chinese": (
        line("渡轮恢复运营", "渡轮周一恢复运营，码头已修好。"),
        line("码头修好了", "渡轮周一恢复运营，码头已修好。"),
    ),
    "a typing slip": (line("Ferry retruns"), line("Ferry returns")),
    "both, at the same time": (
        line("Ferry returns", FERRY_REPORT, 1, 9),
        line("Island ferry is back", CORRECTED, 1, 9),
    ),
    "a correction at its own address, days later": (
        line("Ferry returns", FERRY_REPORT, 1, path="/news/ferry-returns-to-service"),
        line("Ferry returns", CORRECTED, 3, path="/news/ferry-returns-to-service"),
    ),
    "a rewrite at its own address": (line("Ferry", "A", path="/news/70412"), line("Boat", "B", path="/news/70412")),
}
OTHER_STORIES = {
    "a daily column": (line("Weather", "Snow.", 1), line("Weather", "Sun.", 2)),
    "an undated column": (line("Weather", "Snow in the north."), line("Weather", "A heatwave is coming.")),
    "a column without text": (line("Weather", day=1), line("Weather", day=2)),
    "a column behind a paywall": (line("Weather", PAYWALL, 1), line("Weather", PAYWALL, 2)),
    "a column at one address": (line("Weather", "Snow.", 1, path="/w"), line("Weather", "Sun.", 2, path="/w")),
    "a numbered column": (line("Bulletin 12", "Snow.", 1), line("Bulletin 21", "Sun.", 1)),
    "one notice": (line("Mayor resigns", PAYWALL, 1, 9), line("Ferry sinks in harbour", PAYWALL, 1, 9)),
    "one template": (
        line("Acme beats estimates", EARNINGS.format("Acme"), 1),
        line("Bolt beats estimates", EARNINGS.format("Bolt"), 1),
    ),
    "like headlines": (line("Mill Lane closed", day=1, hour=9), line("Bell Lane closed", day=1, hour=9)),
    "the home page": (line("Water off", "A", 1, path="/"), line("Pool shut", "B", 1, path="/")),
    "a section's page": (line("Water off", "A", 1, path="/news"), line("Pool shut", "B", 1, path="/news")),
    "the same words in another order": (line("Alder beat Birch"), line("Birch beat Alder")),
    "a daily report with new figures": (
        line("Ferry returns", f"{FERRY_REPORT} Fare: 12.", 1, path="/news/ferry-report-for-today"),
        line("Ferry returns", f"{FERRY_REPORT} Fare: 14.", 2, path="/news/ferry-report-for-today"),
    ),
    "no titles": (line("", "The water is off."), line("", "The pool is shut.")),
}


@pytest.mark.parametrize("change", EDITS)
def test_an_edit_updates_its_story_and_the_earlier_line_adds_nothing(change):
    before, after = EDITS[change]
    [story_id] = store_imported([before])

    assert store_records([after]) == [(story_id, True)]
    assert stored() == [(after.title, after.text)]
    assert store_imported([before]) == [story_id]


@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("shared", OTHER_STORIES)
def test_another_story_under_the_same_id_is_kept_beside_the_first(shared, together):
    first, second = OTHER_STORIES[shared]
    ids = store_imported([first, second]) if together else store_imported([first]) + store_imported([second])

    assert store_records([second]) + store_records([first]) == [(ids[1], False), (ids[0], False)]
    assert stored() == sorted([(first.title, first.text), (second.title, second.text)])


def test_each_of_many_stories_under_one_id_can_be_edited():
    ids = [store_imported([line("Weather", f"Outlook {day}", day)]) for day in range(1, 6)]

    assert store_imported([line("Weather", "Storms after all", 4)]) == ids[3]
    assert Story.objects.count() == 5


def test_a_later_line_supplies_a_missing_date_and_erases_no_text():
    store_imported([line("Ferry returns", FERRY_REPORT)])
    store_imported([line("Ferry returns", day=4)])

    assert Story.objects.values_list("text", "published").get() == (FERRY_REPORT, datetime(2025, 3, 4, tzinfo=UTC))


def test_a_purged_story_keeps_out_itself_but_not_the_next_under_its_id():
    march, later = line("Weather", "Snow.", 1), line("Weather", "Sun.", 20)
    store_imported([march])
    delete_stories(Story.objects.all(), for_good=True)

    assert store_imported([march, later]) == [None, Story.objects.get(text="Sun.").pk]
    delete_stories(Story.objects.all(), for_good=True)
    assert store_imported([march, later]) == [None, None]
