import io
import json
from dataclasses import replace

import pytest
from django.core.management import call_command
from hypothesis import given
from hypothesis import strategies as st

from clustering.models import Cluster
from clustering.writer.run import cluster_waiting
from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.parsing.wording.repeated_text import Report, without_repeats
from scraper.sources.editing import add_source
from scraper.stories.removal import delete_stories
from scraper.stories.store import store_imported, store_records
from tests.loopback import article_page, item, rss
from tests.scraper.texts import UNRELATED_REPORTS

PROMOTION = "Readers of the Courier get a marmalade hamper for half price, so order yours before Friday."
LINKS = "Most read\nZebra escapes from travelling circus\nQuiz night raises record sum"
FORMS = {
    "last paragraph": "{}\n\n" + PROMOTION,
    "first paragraph": PROMOTION + "\r\n\r\n{}",
    "last sentence": "{} " + PROMOTION,
    "first sentence": PROMOTION + " {}",
    "link list": f"{{}}\n{LINKS}\n{PROMOTION}\n",
}


def records(form=FORMS["last paragraph"], source="Courier"):
    return [
        StoryRecord(id=str(number), title=title, text=form.format(text), source=source, language="en")
        for number, (title, text) in enumerate(UNRELATED_REPORTS.items())
    ]


def stored_texts():
    return list(Story.objects.order_by("pk").values_list("text", flat=True))


def exported():
    out = io.StringIO()
    call_command("export_stories", stdout=out)
    return [json.loads(line) for line in out.getvalue().splitlines()]


@pytest.mark.parametrize("form", FORMS)
def test_an_imported_file_loses_its_promotion_in_every_story_and_is_exported_whole(form, db):
    given_records = records(FORMS[form])
    store_imported(given_records)

    assert stored_texts() == list(UNRELATED_REPORTS.values())
    assert [row["text"] for row in exported()] == [record.text for record in given_records]


def test_a_promotion_that_came_one_story_at_a_time_leaves_extracts_and_search(client, reader):
    for record in records(FORMS["first paragraph"].replace("hamper", "hamper from the harbour")):
        store_imported([record], live=True)
        cluster_waiting()

    assert stored_texts() == list(UNRELATED_REPORTS.values())
    assert not Cluster.objects.filter(extract__contains="marmalade")
    assert "<mark>" in client.get("/search/", {"q": "dairy"}).text
    found = client.get("/search/", {"q": "marmalade"}).text
    assert [title for title in UNRELATED_REPORTS if title in found] == []


@pytest.mark.parametrize("changes", [{}, {"id": ""}, {"title": ""}])
def test_importing_the_same_stories_again_changes_nothing(changes, db):
    given_records = [replace(record, **changes) for record in records()]
    first = store_records(given_records)

    assert store_records(given_records) == first
    assert stored_texts() == list(UNRELATED_REPORTS.values())


def test_a_purged_story_without_a_title_stays_out(db):
    untitled = [replace(record, title="") for record in records()]
    store_imported(untitled)
    delete_stories(Story.objects.all(), for_good=True)

    assert set(store_imported(untitled)) == {None}


def test_an_edited_story_is_exported_as_edited(db):
    store_imported(given_records := records())
    edited = given_records[0].text.replace("Monday", "Tuesday evening")
    store_imported([replace(given_records[0], text=edited)])

    assert exported()[0]["text"] == edited
    assert PROMOTION not in stored_texts()[0]


@pytest.mark.parametrize("full_text", [True, False])
def test_fetched_stories_lose_it_too(full_text, site, scrape):
    items = [
        item(
            each.title,
            site.serve(f"/{each.id}", article_page(each.title, each.text)),
            description="" if full_text else each.text,
        )
        for each in records()
    ]
    add_source(site.serve("/feed", rss(*items)), full_text=full_text)
    scrape()

    assert sorted(stored_texts()) == sorted(UNRELATED_REPORTS.values())


BACKGROUND = "The north pier has been closed since a storm tore away its outer wall last winter."
KEPT = {
    "follow-ups": [
        ("Board votes to rebuild", f"Members agreed on Monday to replace the pier.\n\n{BACKGROUND}"),
        ("Divers move mussels from pier", f"A colony was carried to the breakwater.\n\n{BACKGROUND}"),
        ("Tenders opened", f"Three firms have offered to drive the pier's piles.\n\n{BACKGROUND}"),
    ],
    "machine-written": [
        (f"{team} beat {rival}", f"{team} defeated {rival} in a school basketball game.\n\nScores come from fans.")
        for team, rival in [("Alder", "Birch"), ("Cedar", "Dunmore"), ("Elmstead", "Firth"), ("Gorse", "Hazel")]
    ],
    "one sentence each": [
        (school, "Closed today because of snow and ice on the roads.")
        for school in ["Alder Primary", "Birch Academy", "Cedar College", "Dunmore Library"]
    ],
    "published again": [
        (title, f"{BACKGROUND}\n\nEngineers found rot.\n\nWork starts in May.")
        for title in ["North pier closed", "Storm damage lingers", "Engineers find rot", "A long wait"]
    ],
}


@pytest.mark.parametrize("kind", KEPT)
def test_what_reports_rightly_repeat_is_kept(kind, db):
    store_imported([StoryRecord(title=title, text=text, source="Courier") for title, text in KEPT[kind]])

    assert stored_texts() == [text for _, text in KEPT[kind]]


@pytest.mark.parametrize(
    "form", ["{} No injuries were reported.", "{}\n\nWill it cost more?\n\nNo.", "Alder\n0\nBirch\n2\n{}"]
)
def test_a_short_passage_is_cut_only_if_most_of_the_outlets_stories_have_it(form, db):
    others = [StoryRecord(title=f"Tides {day}", text=f"High water at {day}.", source="Courier") for day in range(6)]
    store_imported(given_records := [*records(form), *others])

    assert stored_texts() == [record.text for record in given_records]


def test_a_short_promotion_in_every_story_is_cut(db):
    store_imported(records("{}\nFollow us online."))

    assert stored_texts() == list(UNRELATED_REPORTS.values())


def test_what_different_outlets_each_say_once_is_kept(db):
    store_imported([replace(record, source=f"Paper {record.id}") for record in records()])

    assert all(PROMOTION in text for text in stored_texts())


@pytest.mark.parametrize(
    ("title", "rest"),
    [("Zebra escapes circus", ""), ("Stripes on the loose", ""), ("Zebra at large", "\n\nIt is in a garden.")],
)
def test_a_story_keeps_its_own_lead_when_the_others_quote_it_as_a_teaser(title, rest, db):
    lead = "A zebra escaped from a travelling circus on Sunday."
    store_imported([*records("{}\n\n" + lead), StoryRecord(title=title, text=lead + rest, source="Courier")])

    assert stored_texts() == [*UNRELATED_REPORTS.values(), lead + rest]


PIECES = st.lists(st.sampled_from([PROMOTION, LINKS, "Yes.", "次のニュース。", " ", "\n", "\r\n\r\n"]), max_size=6)


@given(st.lists(st.tuples(PIECES, PIECES), min_size=4, max_size=4))
def test_whatever_is_cut_can_be_put_back(surroundings):
    reports = [
        Report(title, "".join([*before, text, *after]))
        for (title, text), (before, after) in zip(UNRELATED_REPORTS.items(), surroundings, strict=True)
    ]
    twice = without_repeats(without_repeats(reports, []), [])

    assert [report.whole_text for report in twice] == [report.text for report in reports]
    assert all(text in report.text for report, text in zip(twice, UNRELATED_REPORTS.values(), strict=True))
