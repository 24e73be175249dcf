import io
from datetime import UTC, datetime

import pytest
from django.core.management import call_command

from scraper.models import Story
from scraper.parsing.items import StoryRecord
from scraper.sources.editing import add_source
from scraper.stories.store import store_imported
from tests.loopback import article_page, item, rss
from tests.scraper.texts import FERRY_REPORT, UNRELATED_REPORTS

NINE = datetime(2025, 3, 4, 9, tzinfo=UTC)


def run(*arguments):
    out = io.StringIO()
    call_command(*arguments, stdout=out)
    return out.getvalue()


def stored():
    return list(Story.objects.order_by("pk").values_list("title", "text", "published"))


@pytest.mark.parametrize("published", [NINE, None])
@pytest.mark.parametrize("source", ["Courier", ""])
@pytest.mark.parametrize("url", ["https://www.news.example/ferry?utm_source=mail", ""])
@pytest.mark.parametrize("given_id", ["a7", ""])
def test_importing_the_export_of_an_imported_story_changes_nothing(given_id, url, source, published, tmp_path, db):
    store_imported([StoryRecord(id=given_id, url=url, source=source, published=published, title="Ferry", text="Back.")])
    before = stored()
    (path := tmp_path / "export.jsonl").write_text(run("export_stories"))

    assert "0 new, 1 already stored" in run("import_stories", path)
    assert stored() == before


def test_importing_an_earlier_export_of_scraped_stories_changes_nothing(site, scrape, tmp_path):
    promotion = "Readers of the Courier get a marmalade hamper for half price, so order yours before Friday."
    items = [
        item(title, site.serve(f"/{number}", article_page(title, f"{text}\n\n{promotion}")))
        for number, (title, text) in enumerate(UNRELATED_REPORTS.items())
    ]
    add_source(site.serve("/feed", rss(*items)))
    scrape()
    (path := tmp_path / "export.jsonl").write_text(run("export_stories"))
    Story.objects.filter(title__startswith="Bakery").update(title="Rye loaf wins")
    before = stored()

    assert "0 new, 4 already stored" in run("import_stories", path)
    assert stored() == before


def test_a_row_whose_number_is_that_of_another_story_is_stored(db):
    [first] = store_imported([StoryRecord(title="Ferry", text=FERRY_REPORT, published=NINE)])
    store_imported([StoryRecord(id=str(first), title="Pool shut", published=NINE)])

    assert Story.objects.count() == 2
