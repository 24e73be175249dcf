import json
from dataclasses import asdict, replace

import pytest
from django.core.management import CommandError, call_command

from scraper.models import Story
from scraper.sources.editing import add_source
from scraper.stories.store import store_imported
from tests.clustering.news import groups, stories, story
from tests.loopback import Site, item, rss

pytestmark = pytest.mark.django_db


def write_stories(path, records):
    path.write_text("".join(json.dumps(asdict(record), default=str) + "\n" for record in records))
    return str(path)


def export(capsys):
    capsys.readouterr()
    call_command("export_stories")
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_imported_stories_are_exported_with_their_clusters(tmp_path, capsys):
    records = [*stories(["fire"], 2), replace(story("fire"), id="copy", source="Paper")]
    call_command("import_stories", write_stories(tmp_path / "news.jsonl", records))
    first, second, copy = export(capsys)
    assert first == {
        **{"id": "fire-0", "url": None, "title": records[0].title, "text": records[0].text},
        **{"published": "2024-03-04T09:00:00Z", "source": "Outlet fire 0", "language": "en", "reprint_of": None},
        **{"cluster": second["cluster"], "clusters": [second["cluster"]], "topic": second["topic"]},
        "parent_topic": second["topic"],
    }
    assert first["cluster"] and first["topic"] and copy["reprint_of"] == "fire-0"


def test_importing_again_adds_nothing(tmp_path, capsys):
    file = write_stories(tmp_path / "news.jsonl", stories(["fire", "vote"], 2))
    call_command("import_stories", file)
    before = export(capsys)
    call_command("import_stories", file)
    assert "0 new, 4 already stored" in capsys.readouterr().out
    assert export(capsys) == before


def test_a_bad_line_is_reported_and_the_good_ones_are_kept(tmp_path, capsys):
    file = tmp_path / "news.jsonl"
    file.write_text('{"id": "a", "title": "Ferry strike begins", "language": "en"}\n{"title": \n')
    with pytest.raises(CommandError, match="could not be read"):
        call_command("import_stories", str(file))
    assert "news.jsonl, line 2" in capsys.readouterr().err
    assert groups() == [["a"]]


def test_a_waiting_story_is_exported_without_a_cluster(capsys):
    store_imported([story("fire")])
    [row] = export(capsys)
    assert (row["cluster"], row["clusters"], row["topic"]) == (None, [], None)


@pytest.mark.django_db(transaction=True)
def test_scrape_clusters_what_came_and_reports_a_failing_source(capsys):
    with Site() as site:
        site.serve("/feed", rss(item("Ferry strike begins", site.url("/ferry"))))
        add_source(site.url("/feed"), full_text=False, language="en")
        add_source(site.url("/missing"), full_text=False)
        with pytest.raises(CommandError, match="1 of 2 sources"):
            call_command("scrape")
    assert "/missing" in capsys.readouterr().err
    assert Story.objects.get().memberships.get().cluster.headline == "Ferry strike begins"
