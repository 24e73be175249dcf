"""Reads what a source's address answers."""

from scraper.errors import ScrapeError
from scraper.feeds import read_feed
from scraper.fetch import Response
from scraper.listings import Listing
from scraper.models import Source


def read_listing(source: Source, response: Response) -> Listing:
    listing = read_feed(response.body, response.url, content_type=response.content_type, zone=source.zone)
    if listing is None:
        raise ScrapeError("The address answered with something that is not a feed.")
    return listing
