import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command

from scraper.models import Source
from scraper.parsing.typed_addresses import tidy_address
from scraper.sources.editing import add_source

pytestmark = pytest.mark.django_db
FIELDS = ("url", "name", "category", "language")


@pytest.mark.parametrize(
    "typed",
    [
        *("news.example/feed", " <HTTPS://News.Example/feed#top>\n", "“https://news.example/feed”"),
        *("feed://news.example/feed", "feed:https://news.example/feed", "//news.example/feed"),
        *("https:/news.example/feed", "https//news.example/feed", "http://https://news.example/feed"),
    ],
)
def test_an_address_is_understood_as_people_type_it(typed):
    assert tidy_address(typed) == "https://news.example/feed"


def test_a_local_server_is_assumed_to_speak_http():
    assert tidy_address("localhost:8080") == "http://localhost:8080/"


@pytest.mark.parametrize(
    "typed", ["", "the courier", "courier", "file:///feed", "javascript:x", "http://", "a.b:x", "a.b/" * 600]
)
def test_what_is_no_web_address_is_refused(typed):
    with pytest.raises(ValidationError):
        add_source(typed)


def test_adding_a_source_twice_changes_nothing():
    assert add_source("news.example", name="Courier") == add_source("https://news.example/", name="Other")
    assert Source.objects.get().name == "Courier"


def test_the_command_reports_a_bad_address():
    with pytest.raises(CommandError, match="http and https"):
        call_command("add_source", "ftp://news.example/")


def test_sources_survive_a_trip_through_opml(tmp_path, capsys):
    add_source("news.example/feed?a=1&b=2", name="Café “Courier”", category="Über & out", language="fr")
    add_source("other.example")
    before = sorted(Source.objects.values_list(*FIELDS))
    call_command("export_opml")
    (tmp_path / "sources.opml").write_text(capsys.readouterr().out)
    Source.objects.all().delete()

    for _ in range(2):
        call_command("import_opml", tmp_path / "sources.opml")

    assert sorted(Source.objects.values_list(*FIELDS)) == before
    assert capsys.readouterr().out.endswith("Sources added: 0. Already there: 2.\n")


def test_a_bad_entry_in_opml_is_named_and_the_rest_are_kept(tmp_path):
    outlines = '<outline text="Local" xmlUrl="file:///feed"/><outline xmlUrl="https://news.example/"/>'
    (tmp_path / "sources.opml").write_text(f"<opml><body>{outlines}</body></opml>")

    with pytest.raises(CommandError, match="Local: Only http"):
        call_command("import_opml", tmp_path / "sources.opml")
    assert Source.objects.get().host == "news.example"
