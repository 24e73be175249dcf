import csv
import io

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.models import Cluster
from organizer.briefings import gathering
from organizer.briefings.as_markdown import render_markdown
from organizer.briefings.gathering import brief_clusters, brief_folder
from organizer.folders.editing import edit_folder
from organizer.folders.filing import file_items
from organizer.models import Mute, Profile
from organizer.profiles.updates import create_profile, update_profile
from organizer.visibility.clusters import Viewer, visible_clusters
from organizer.visibility.mutes import Mutes
from scraper.models import Story
from tests.clustering.search.indexed_stories import join
from tests.organizer.folders.dossier import nest
from tests.organizer.news import event, report


@pytest.fixture
def dossier(reader):
    outer, inner, _ = nest(reader, "Cảng: fires", "Docks", "Empty")
    edit_folder(outer, note="For Monday")
    file_items(outer, clusters=[event("Late", hours_ago=1), event("Early", hours_ago=9)])
    file_items(inner, clusters=[event("Harbour fire", outlets=7)], note="Call the chief")
    file_items(inner, profiles=[create_profile(Profile(owner=reader, name="Watch", query="harbour"))])
    Story.objects.update(url="https://courier.example/a")
    return outer


def test_a_folder_briefing_has_sections_with_events_oldest_first(dossier):
    sections = brief_folder(dossier).sections

    assert [(each.title, each.notes, [point.headline for point in each.points]) for each in sections] == [
        ("", ["For Monday"], ["Early", "Late"]),
        ("Docks", [], ["Harbour fire"]),
        ("Docks › Watch", [], ["Harbour fire"]),
    ]


def test_each_format_carries_notes_and_citations_with_its_own_headers(client, dossier):
    html, markdown, table = (client.get(f"/folders/{dossier.pk}/briefing.{each}") for each in ("html", "md", "csv"))

    for response in (html, markdown, table):
        assert all(part in response.text for part in ("For Monday", "Call the chief", "https://courier.example/a"))
        assert response["Content-Security-Policy"].startswith("default-src 'none'; style-src-attr 'unsafe-inline';")
        assert "private" in response["Cache-Control"]
    assert not any(part in html.text for part in ("<style", "<script", "class=", 'href="/'))
    assert table["Content-Disposition"].startswith("attachment; filename*=utf-8''c%E1%BA%A3ng-fires-")
    rows = list(csv.DictReader(io.StringIO(table.content.decode("utf-8-sig"))))
    assert sum(row["section"] == "Docks" for row in rows) == 7
    assert "[2 more](http://testserver/clusters/" in markdown.text
    assert client.get(f"/folders/{dossier.pk}/briefing.pdf").status_code == 404


def test_the_first_report_and_the_quoted_story_are_always_cited(db):
    fire = event("First", hours_ago=20)
    quoted = report(fire, "Quoted", 19, outlet="Courier")
    for number in range(8):
        report(fire, f"Later {number}", 10 - number, outlet="Courier" if number else "Ledger")
    Cluster.objects.update(headline_story=quoted, extract="It burns.", extract_outlet="Courier")

    text = render_markdown(
        brief_clusters("Digest", visible_clusters(Cluster.objects.all(), Viewer()).values(), Mutes())
    )

    assert "> It burns. — Courier \\[2\\]\n\n1. First — Outlet 0" in text
    assert "\n2. Quoted — Courier" in text
    assert "\n3. Later 0 — Ledger" in text
    assert text.endswith("\n5 more\n")


def test_a_profile_briefing_shows_its_marks_and_writes_nothing(client, reader):
    kept, _ = event("Harbour fire", outlets=4), event("Harbour fair", hours_ago=30)
    profile = create_profile(Profile(owner=reader, name="Docks", query="harbour", size=3))
    event("Harbour strike", outlets=3)
    event("Harbour gossip", outlets=3)
    report(kept, "Harbour fire spreads")
    update_profile(profile)
    event("Harbour flood", outlets=9)
    Mute.objects.create(user=reader, kind="word", text="gossip")

    with CaptureQueriesContext(connection) as queries:
        *_, table = [client.get(f"/profiles/{profile.pk}/briefing.{each}") for each in ("html", "md", "csv")]

    rows = csv.DictReader(io.StringIO(table.content.decode("utf-8-sig")))
    assert {row["item"]: row["mark"] for row in rows} == {"Harbour fire": "1 new", "Harbour strike": "NEW"}
    assert all(query["sql"].startswith("SELECT") for query in queries)


def test_too_large_a_briefing_is_refused_with_advice(client, dossier, monkeypatch):
    monkeypatch.setattr(gathering, "MOST_POINTS", 2)
    assert "one by one" in client.get(f"/folders/{dossier.pk}/briefing.md", follow=True).text


def test_stories_without_a_named_source_are_not_counted_as_an_outlet(dossier):
    assert "7 stories from 7 independent outlets" in render_markdown(brief_folder(dossier), "")

    Story.objects.update(outlet="")

    assert "7 stories\n" in render_markdown(brief_folder(dossier), "")


def test_a_story_that_is_mainly_about_another_event_is_not_cited_before_a_clusters_own(db):
    fire = event("Harbour fire", outlets=2)
    join(fire, report(event("Strike"), "Strike and fire", hours_ago=900, outlet="Post"), main=False)

    briefing = brief_clusters("Digest", visible_clusters([fire], Viewer()).values(), Mutes())

    assert [story.title for story in briefing.points[0].stories] == ["Harbour fire", "Harbour fire", "Strike and fire"]
    text = render_markdown(briefing, "")
    assert "Strike and fire" not in text and " to " not in text
    assert "3 stories from 2 independent outlets" in text
