"""What a page says about itself, in JSON-LD, OpenGraph, microdata and plain HTML."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import orjson

from scraper.parsing.articles.visible_dates import is_about_another_text, visible_dates
from scraper.parsing.dates import parse_date
from scraper.parsing.html import Element, absolute_url, base_url
from scraper.parsing.languages import language_code
from scraper.parsing.plain_text import element_line, plain_text, plain_title

ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review")
LISTING_TYPE = re.compile(r"CollectionPage|SearchResultsPage|ProfilePage")
TITLE_SEPARATOR = re.compile(r"\s+(?:[|–—·»•-]|::)\s+|\s*[|｜]\s*")
DATE_TAGS = (
    "article:published_time", "og:article:published_time", "og:published_time", "datepublished", "parsely-pub-date",
    "article:published", "article.published", "pubdate", "publishdate", "publish-date", "publish_date",
    "published_time", "dc.date.issued", "dcterms.issued", "dcterms.created", "sailthru.date", "dc.date",
    "dcterms.date", "date",
)  # fmt: skip
AUTHOR_TAGS = ("author", "article:author", "parsely-author", "dc.creator", "dcterms.creator", "byl", "sailthru.author")
BYLINE_NAME = re.compile(r"byline|(?:^|\s)(?:\w+[-_]+)?author(?:[-_]*name)?(?:\s|$)", re.IGNORECASE)
BYLINE_PREFIX = re.compile(r"^(?:(?:written|posted|story) )?(?:by|von|par|por)\b:? *", re.IGNORECASE)
MAX_AUTHOR_ATTEMPTS = 15
MAX_DATE_ATTEMPTS = 4
MAX_HEADINGS = 10


class PageMetadata:
    """Properties are read lazily from the tree, so read them before removing any elements from it."""

    def __init__(self, root: Element) -> None:
        self.root = root
        self.tags: dict[str, str] = {}
        for meta in root.iter("meta"):
            if meta.get("itemprop") and is_about_another_text(meta):
                continue
            if content := (meta.get("content") or "").strip():
                for name in filter(None, map(meta.get, ("property", "name", "itemprop", "http-equiv"))):
                    self.tags.setdefault(name.lower(), content)

    @cached_property
    def linked_data(self) -> list[dict[str, Any]]:
        return list(_json_ld_objects(self.root))

    @cached_property
    def article_data(self) -> dict[str, Any]:
        return next((node for node in self.linked_data if ARTICLE_TYPE.search(str(node.get("@type")))), {})

    @property
    def declares_article(self) -> bool:
        return bool(self.article_data) or "article:published_time" in self.tags

    @property
    def declares_listing(self) -> bool:
        return any(LISTING_TYPE.search(str(node.get("@type"))) for node in self.linked_data)

    @property
    def is_locked(self) -> bool:
        is_free = str(self.article_data.get("isAccessibleForFree")).lower()
        return is_free == "false" or self.tags.get("article:content_tier") == "locked"

    def has_title(self, headline: str) -> bool:
        return bool(headline) and headline.casefold() == self.title.casefold()

    def stated_body(self) -> list[str]:
        """The paragraphs given in JSON-LD, unless they are meant for subscribers."""
        text = "" if self.is_locked else plain_text(_text(self.article_data.get("articleBody")))
        return text.split("\n\n") if text else []

    @cached_property
    def window_title(self) -> str:
        return plain_title(self.root.findtext("head/title") or self.root.findtext(".//title") or "")

    @cached_property
    def site_name(self) -> str:
        return plain_title(self.tags.get("og:site_name") or self.tags.get("application-name", ""))

    @cached_property
    def language_tag(self) -> str:
        tags = (
            self.root.get("lang"),
            self.root.get("xml:lang"),
            self.tags.get("content-language"),
            self.tags.get("og:locale"),
            _text(self.article_data.get("inLanguage")),
        )
        return next((tag for tag in tags if tag and language_code(tag)), "")

    @cached_property
    def title(self) -> str:
        """The headline, without the site's name."""
        stated = (self.tags.get("og:title"), _text(self.article_data.get("headline")), self.tags.get("twitter:title"))
        titles = [plain_title(title) for title in stated if title] + [self.window_title]
        titles = [title for title in titles if title and title != self.site_name]
        headings = [
            line
            for line in map(element_line, islice(self.root.iter("h1"), MAX_HEADINGS))
            if line and line != self.site_name
        ]
        for heading in sorted(headings, key=len, reverse=True):
            if any(heading in title and len(heading) > 0.4 * len(title) for title in titles):
                return heading
        return self._without_site_name(titles[0]) if titles else next(iter(headings), "")

    @cached_property
    def author(self) -> str:
        for name in islice(self._author_candidates(), MAX_AUTHOR_ATTEMPTS):
            name = BYLINE_PREFIX.sub("", plain_title(name))
            if 1 < len(name) <= 150 and not re.search(r"://|^www\.|^@|\d{4}|^\d+$", name):
                return name
        return ""

    def written_dates(self) -> list[str]:
        """What may be the date of publication, the likeliest first."""
        stated = [_text(self.article_data.get("datePublished")), *map(self.tags.get, DATE_TAGS)]
        stated += [_text(node.get("datePublished")) for node in self.linked_data if node.get("@type") != "Comment"]
        # Dates that state their zone go first, as they do not depend on the source's setting.
        stated.sort(key=lambda text: not re.search(r":\d\d.*(?:Z|[+-]\d\d:?\d\d)$", text or ""))
        dates = list(islice(filter(None, stated), MAX_DATE_ATTEMPTS))
        if any(parse_date(date, language=self.language_tag) for date in dates):
            return dates
        return list(islice(visible_dates(self.root), MAX_DATE_ATTEMPTS))

    def canonical_url(self, page_url: str) -> str:
        links = (link.get("href") for link in self.root.iter("link") if (link.get("rel") or "").lower() == "canonical")
        return absolute_url(base_url(self.root, page_url), next(links, None) or self.tags.get("og:url", ""))

    def _without_site_name(self, title: str) -> str:
        separators = list(TITLE_SEPARATOR.finditer(title))
        if not separators:
            return title
        if title[: separators[0].start()] == self.site_name:
            return title[separators[0].end() :]
        headline, ending = title[: separators[-1].start()], title[separators[-1].end() :]
        # A dash may be part of the headline, so it only counts in <title>, which usually ends in the site's name.
        is_customary = "|" in separators[-1][0] or title == self.window_title
        is_site = ending.lower() == self.site_name.lower() or (is_customary and len(ending) < min(len(headline), 35))
        return headline if is_site else title

    def _author_candidates(self) -> Iterator[str]:
        authors = self.article_data.get("author")
        names = [self._person_name(author) for author in (authors if isinstance(authors, list) else [authors])]
        yield ", ".join(dict.fromkeys(filter(None, names)))
        yield from filter(None, map(self.tags.get, AUTHOR_TAGS))
        for element in self.root.iter("a", "span", "p", "div", "address"):
            is_marked = "author" in (element.get("rel"), element.get("itemprop"))
            if (is_marked or BYLINE_NAME.search(element.get("class") or "")) and len(element) < 4:
                yield element_line(element)

    def _person_name(self, person: Any) -> str:
        if isinstance(person, dict) and "name" not in person and "@id" in person:
            person = next((node for node in self.linked_data if node.get("@id") == person["@id"]), {})
        return _text(person.get("name") if isinstance(person, dict) else person)


def _json_ld_objects(root: Element) -> Iterator[dict[str, Any]]:
    for script in root.iter("script"):
        if "ld+json" not in (script.get("type") or ""):
            continue
        try:
            # Sites often leave raw line breaks inside strings, which JSON forbids.
            pending = [orjson.loads(re.sub(r"[\n\r\t]", " ", script.text or ""))]
        except orjson.JSONDecodeError:
            continue
        for value in pending:
            if isinstance(value, list):
                pending.extend(value)
            elif isinstance(value, dict):
                pending.extend((value.get("@graph"), value.get("mainEntity")))
                yield value


def _text(value: Any) -> str:
    if isinstance(value, list) and value:
        value = value[0]
    return value if isinstance(value, str) else ""
