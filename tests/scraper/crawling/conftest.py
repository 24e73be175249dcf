import pytest

from scraper.models import Source, Story
from scraper.sources.editing import add_source


@pytest.fixture
def poll(site, scrape):
    """Serves a feed at one address, fetches it, and gives every stored story, in the feed's order."""

    def run(body, content_type=""):
        add_source(site.serve("/feed", body, content_type=content_type), full_text=False)
        scrape()
        assert Source.objects.get().last_error == ""
        return list(Story.objects.order_by("-pk"))

    return run
