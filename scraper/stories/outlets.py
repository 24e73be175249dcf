"""Names the publisher of each item, so that independent outlets can be counted."""

import re
from collections import Counter

from scraper.models import Outlet, Source
from scraper.parsing.items import Item
from scraper.parsing.link_aliases import COUNTER_HOST
from scraper.parsing.listings import CreditedItem, Listing
from scraper.parsing.urls import site_of

MAX_NAME_LENGTH = 120
TITLE_SEPARATOR = re.compile(r"\s+[-–—|·•»>]\s+|\s*::?\s+")
FEED_WORDS = re.compile(r"\s+\(?(rss|atom|rss feed|feed|latest articles|headlines)\)?$", re.IGNORECASE)


class Outlets:
    """Credits each item to the site that it links to.

    A site gets its name once, from the title of the first source whose items mostly link to it.
    """

    def __init__(self, source: Source, listing: Listing) -> None:
        self._source = source
        self._title = source.name or listing.title
        self._source_site = site_of(source.url)
        self._home_site = site_of(listing.home_url) or self._source_site
        self._names: dict[str, str] = {}
        sites = Counter(self._site(item) for item in listing.items)
        commonest, count = next(iter(sites.most_common(1)), ("", 0))
        self._main_site = commonest if count * 2 > len(listing.items) else self._source_site
        self._credits = {item.outlet for item in listing.items if isinstance(item, CreditedItem)}

    def name_for(self, item: Item) -> str:
        if not isinstance(item, CreditedItem):
            site = self._site(item)
            return self._name(site, self._title if site == self._main_site else "")
        credited = self._credited_site(item)
        return self._name(credited, item.outlet) if credited else item.outlet[:MAX_NAME_LENGTH]

    def publisher_of(self, item: Item) -> str:
        """The publisher's site, or its name if that is all that the item gives. Nothing is written."""
        return (self._credited_site(item) or item.outlet) if isinstance(item, CreditedItem) else self._site(item)

    def _credited_site(self, item: CreditedItem) -> str:
        site = site_of(item.outlet_url)
        # A publisher's own feed may credit itself. An aggregator credits many, often through addresses of its own.
        return "" if site == self._source_site and len(self._credits) > 1 else site

    def _site(self, item: Item) -> str:
        site = site_of(item.url)
        # Many publishers' links pass through one click counter, so it does not identify an outlet.
        return self._home_site if not site or COUNTER_HOST.match(site) else site

    def _name(self, site: str, title: str) -> str:
        if site not in self._names:
            outlet = Outlet.objects.filter(site=site).first()
            if not outlet and title:
                name = publisher_in(title, site, self._source.category)
                if Outlet.objects.filter(name=name).exists():
                    name = f"{name} ({site})"[:200]
                outlet = Outlet.objects.create(site=site, name=name)
            self._names[site] = outlet.name if outlet else site[:200]
        return self._names[site]


def publisher_in(title: str, site: str, category: str = "") -> str:
    """Both "World news | The Guardian" and, in the category world, "The Guardian World" give "The Guardian"."""
    parts = [part for part in TITLE_SEPARATOR.split(title) if part] or [title]
    name = FEED_WORDS.sub("", max(parts, key=lambda part: _share_in_site(part, site)))
    if category and name.lower().endswith(f" {category.lower()}") and category.lower() not in site:
        shorter = name[: -len(category) - 1]
        name = shorter if _share_in_site(shorter, site) else name
    return name[:MAX_NAME_LENGTH]


def _share_in_site(name: str, site: str) -> float:
    words = re.findall(r"\w{3,}", name.lower())
    return sum(word in site for word in words) / max(len(words), 1)
