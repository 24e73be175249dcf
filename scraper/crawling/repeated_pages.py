"""Recognises a consent wall, paywall or other notice in any language: a site serves it for unlike headlines.

The first link that leads to a notice cannot be told from an article, so its story is put back when the next does.
"""

import re
from typing import Any, cast
from urllib.parse import unquote, urlsplit

from django.db.models import Q, QuerySet
from django.utils import timezone

from scraper.crawling.schedule import ARTICLE_RETRIES
from scraper.models import ArticleJob, DoubtfulPage, Sighting, Story
from scraper.parsing.articles.reader import Article, NotAnArticleError
from scraper.parsing.urls import host_of, page_of, site_of
from scraper.parsing.wording.word_overlap import count_unlike, overlap, share_found, word_starts
from scraper.stories.arrivals import queue_for_clustering
from scraper.stories.identity import digest
from scraper.stories.removal import delete_stories

# An article has at least this share of the words of its headline, or of its summary.
RELATED_SHARE = 1 / 3
# Headlines that share more of their words than this are one headline, edited.
MOST_OVERLAP = 0.5
# A notice is known from two headlines that it has nothing to do with, or from this many of any kind.
MANY_HEADLINES = 4
MOST_COMPARED = 200
FILLED_FIELDS = ("title", "text", "published", "author", "language", "canonical_url", "has_full_text")


class RepeatedPageError(NotAnArticleError):
    def __str__(self) -> str:
        return "The site gives this same page for other headlines, so it is a notice such as a consent wall or paywall."


def doubt_page(job: ArticleJob, article: Article) -> DoubtfulPage | None:
    """An unsaved record of the page, or None if its title and its text both match the link's headline."""
    headline, text = _headline(job.sighting.title, job.url), word_starts(article.text)
    is_related = share_found(headline, text) >= RELATED_SHARE
    if is_related and overlap(headline, word_starts(article.title)) > MOST_OVERLAP:
        return None
    summary = word_starts(job.story.text) if job.story and not job.story.has_full_text else set()
    is_related = is_related or share_found(summary, text) >= RELATED_SHARE
    # A notice may quote the headline, the time or a reference number.
    wording = re.sub(r"\w*\d\w*", "", article.text.replace(job.sighting.title, ""))
    return DoubtfulPage(
        sighting_id=job.sighting_id,
        url=job.url,
        text_key=digest(site_of(article.url), wording if wording.strip() else article.text),
        address_key=_address_key(job.url, article),
        is_unrelated=bool(job.sighting.title and headline) and not is_related,
    )


def expose_notice(page: DoubtfulPage, headline: str) -> bool:
    """Returns whether the page is a notice, and if so puts back the stories that took it for their article."""
    # An address that showed a notice may show its article by now, so a link's own record counts only by its text.
    same_address = Q(address_key=page.address_key) & ~Q(pk=page.pk)
    alike = DoubtfulPage.objects.filter(Q(text_key=page.text_key) | same_address).select_related("sighting")
    is_known = alike.filter(replaced__isnull=True).exists()
    if not is_known and not _has_unlike_headlines(page, headline, alike.exclude(pk=page.pk)):
        return False
    for other in alike.filter(replaced__isnull=False).select_related("story"):
        _put_back(other)
    return True


def _has_unlike_headlines(page: DoubtfulPage, headline: str, others: QuerySet[DoubtfulPage]) -> bool:
    headlines = [(page, _headline(headline, page.url))]
    headlines += [(other, _headline(other.sighting.title, other.url)) for other in others[:MOST_COMPARED]]
    if count_unlike([words for each, words in headlines if each.is_unrelated], MOST_OVERLAP, 2) == 2:
        return True
    return count_unlike([words for _, words in headlines], MOST_OVERLAP, MANY_HEADLINES) == MANY_HEADLINES


def filled_values(story: Story) -> dict[str, Any]:
    return {name: getattr(story, name) for name in FILLED_FIELDS} | {"published": story.published.isoformat()}


def remember_page(job: ArticleJob, page: DoubtfulPage | None, before: dict[str, Any] | None) -> None:
    """`before` has the story's values before the page filled it. It is None if the page was that of another story."""
    if page is None:
        DoubtfulPage.objects.filter(pk=job.sighting_id).delete()
        return
    page.story = Story.objects.get(sightings=job.sighting_id)
    after = filled_values(page.story)
    changes = {name: value for name, value in (before or {}).items() if value != after[name]}
    # When the same page is read again, the values from before its first reading are still those to put back.
    earlier = DoubtfulPage.objects.filter(pk=page.pk, text_key=page.text_key).values_list("replaced", flat=True).first()
    page.replaced = earlier or (changes if before else {"is_merged": True})
    page.save()


def _headline(title: str, url: str) -> set[str]:
    """A plain sitemap gives no headline, but an address has the headline's words or the article's number."""
    if title:
        return word_starts(title)
    name = unquote(urlsplit(url).path).rstrip("/").rpartition("/")[2].rsplit(".", 1)[0]
    return word_starts(name.replace("_", " ")) or {max(re.findall(r"\d+", url.split("/", 3)[-1]) or [url], key=len)}


def _address_key(link: str, article: Article) -> str:
    start, end = urlsplit(link), urlsplit(article.url)
    # A wall is told where to send the reader afterwards, so its query differs for every link.
    if start.path != end.path and len(start.path) > 1 and unquote(start.path) in unquote(end.query):
        return digest(end.netloc, end.path, article.title)
    return digest(page_of(article.url))


def _put_back(page: DoubtfulPage) -> None:
    """The link is then tried again, like any other whose page was refused."""
    sighting, values = page.sighting, page.replaced or {}
    filled = cast(Story, page.story)
    story: Story | None = filled
    DoubtfulPage.objects.filter(pk=page.pk).update(replaced=None)
    stories = Story.objects.filter(pk=filled.pk)
    if values.get("is_merged"):
        story = None
    elif values.get("title", filled.title) or values.get("text", filled.text):
        stories.update(**values)
        queue_for_clustering(stories.values_list("pk", "published"))
    else:
        story = None
        DoubtfulPage.objects.filter(story=page.story_id).update(story=None)
        delete_stories(stories)
    Sighting.objects.filter(pk=sighting.pk).update(story=story)
    if sighting.source_id and not (story and ArticleJob.objects.filter(story=story).exists()):
        job = {
            "story": story,
            "source_id": sighting.source_id,
            "outlet": filled.outlet,
            "url": page.url,
            "host": host_of(page.url),
            # A link that is left without a story gets one from its next attempt.
            "due_at": timezone.now() + ARTICLE_RETRIES[0] * bool(story),
            "attempts": 1,
            "error": str(RepeatedPageError()),
        }
        ArticleJob.objects.update_or_create(sighting=sighting, defaults=job)
