import json
import re

import pytest
from django.core.management import call_command

from clustering.writer.run import cluster_waiting
from scraper.models import Source, Story
from scraper.parsing.items import StoryRecord
from scraper.parsing.languages import language_code
from scraper.parsing.wording.language_check import checked_tag
from scraper.sources.editing import add_source
from scraper.stories.store import store_imported
from tests.clustering.news import stories
from tests.loopback import item, rss
from tests.scraper.texts import FERRY_REPORT

FERRY = "/2025/03/island-ferry-returns-to-service"
HEADLINE = "Ferja til øya går igjen etter stormen"
REPORT = "Ferja til øya gikk igjen mandag, tre uker etter at stormen rev løs kaia og etterlot folk uten post og mat."
LINK = f'<h2><a href="{FERRY}">{HEADLINE}</a></h2>'
LISTINGS = {
    "rss": f"<rss><channel><language>nb-NO</language>{item(HEADLINE, FERRY)}</channel></rss>",
    "atom": f'<feed><entry xml:lang="nb-NO"><title>{HEADLINE}</title></entry></feed>',
    "entry of no language": f'<feed xml:lang="nb-NO"><entry xml:lang="und"><title>{HEADLINE}</title></entry></feed>',
    "json feed": json.dumps({"language": "nb-NO", "items": [{"title": HEADLINE}]}),
    "sitemap": f"<urlset><url><loc>{FERRY}</loc><news><language>nb-NO</language></news></url></urlset>",
    "front page": f'<html lang="nb-NO">{LINK}</html>',
}


@pytest.mark.parametrize(
    ("code", "tags"),
    [
        ("en", ["en", "en-GB", " EN_us", "eng"]),
        ("no", ["no", "nb", "nb-NO", "nn_NO", "nor"]),
        ("he", ["he", "iw", "iw-IL"]),
        ("id", ["id", "in", "in_ID"]),
        ("fil", ["fil-PH"]),
        ("", ["", "mul", "und", "zxx", "NaN", "English", "x-default", "12"]),
    ],
)
def test_every_tag_of_a_language_gives_one_code(code, tags):
    assert {language_code(tag) for tag in tags} == {code}


@pytest.mark.parametrize("kind", LISTINGS)
def test_a_listed_story_is_stored_with_the_code(kind, site, scrape):
    add_source(site.serve("/", LISTINGS[kind]), full_text=False)
    scrape()

    assert Story.objects.get().language == "no"


@pytest.mark.parametrize("listing", [rss(item(HEADLINE, FERRY)), f"<html>{LINK}</html>"], ids=["feed", "front page"])
def test_the_language_of_an_article_is_stored_as_the_code(listing, site, scrape):
    site.serve(FERRY, f'<html lang="nb-NO"><article><h1>{HEADLINE}</h1><p>{REPORT}</p></article></html>')
    add_source(site.serve("/", listing))
    scrape()

    assert Story.objects.get().language == "no"


@pytest.mark.parametrize(
    ("tag", "text", "code"),
    [
        ("en-US", "La junta vota reconstruir el muelle norte, que está cerrado desde el invierno.", "es"),
        ("en", "Совет порта решил восстановить северный причал", "ru"),
        ("en", "港务局周一投票决定重建北码头，该码头自去年冬天以来一直关闭。", "zh"),
        ("es", "A câmara votou na segunda-feira a reconstrução do cais, que não abre desde o último inverno.", "pt"),
        ("de", FERRY_REPORT, "en"),
        ("en", "Real Madrid beat Deportivo de La Coruña at El Molinón", "en"),
        ("de", "Live: Champions League", "de"),
    ],
)
def test_a_feeds_tag_gives_way_only_to_plainly_different_text(tag, text, code, site, scrape):
    feed = rss(f"<language>{tag}</language>", item(text[:200], FERRY))
    add_source(site.serve("/", feed), full_text=False)
    scrape()

    assert Story.objects.get().language == code


@pytest.mark.parametrize(("chosen", "code"), [("", "no"), ("sv", "sv")])
def test_the_article_corrects_a_feeds_tag_but_not_the_administrators_choice(chosen, code, site, scrape):
    site.serve(FERRY, f'<html lang="en"><article><h1>Ferja</h1><p>{REPORT}</p></article></html>')
    add_source(site.serve("/", rss("<language>en</language>", item("Ferja", FERRY))), language=chosen)
    scrape()

    assert Story.objects.get().language == code


def test_an_imported_story_is_stored_with_the_code_and_keeps_its_identity(db):
    story_ids = store_imported([StoryRecord(title=HEADLINE, language="nb-NO")])

    assert Story.objects.get().language == "no"
    assert store_imported([StoryRecord(title=HEADLINE, language="en")]) == story_ids


def test_the_filter_that_a_norwegian_story_offers_finds_it(client, reader, site, scrape):
    add_source(site.serve("/no", LISTINGS["rss"]), full_text=False)
    add_source(site.serve("/en", rss(item("Town choir seeks new tenors", "/choir"))), language="en", full_text=False)
    scrape()
    cluster_waiting()

    [offered] = re.findall(r'<option value="(\w+)"[^>]*>Norwegian', client.get("/").text)
    page = client.get("/", {"language": offered}).text

    assert HEADLINE in page
    assert "Town choir" not in page


@pytest.mark.django_db(transaction=True)
def test_an_upgrade_replaces_the_stored_codes_and_nothing_else():
    codes = ["nb", "nn", "iw", "in", "mul", "zxx", "en", "fil", ""]
    call_command("migrate", "scraper", "0001", verbosity=0)
    try:
        for code in codes:
            Source.objects.create(url=f"https://news.example/{code}", language=code)
            Story.objects.create(identity=code, language=code, published="2025-03-04T09:00Z")
    finally:
        call_command("migrate", verbosity=0)

    expected = ["no", "no", "he", "id", "", "", "en", "fil", ""]
    assert [source.language for source in Source.objects.order_by("pk")] == expected
    assert [story.language for story in Story.objects.order_by("pk")] == expected
    assert [story.identity for story in Story.objects.order_by("pk")] == codes


def test_a_text_full_of_foreign_names_keeps_its_tag():
    for record in stories([f"event 0 {number}" for number in range(8)], 6):
        assert checked_tag("en", f"{record.title} {record.text}") == "en"
