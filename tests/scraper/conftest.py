import pytest

from scraper.crawling.jobs import run_due_jobs
from scraper.models import Source
from scraper.sources.editing import fetch_soon
from tests.loopback import Site


@pytest.fixture
def site():
    with Site() as server:
        yield server


@pytest.fixture
def other_site():
    with Site("127.0.0.2") as server:
        yield server


@pytest.fixture
def scrape(db):
    """Fetch every source and its articles in this thread, inside the test's transaction."""

    def run():
        fetch_soon(Source.objects.all())
        run_due_jobs()

    return run
