"""Fetches a story's article. The story keeps its summary unless the page gives a better text."""

import re
import time

from django.utils import timezone

from scraper.crawling.health import explain_failure, log_fetch, measure
from scraper.crawling.schedule import ARTICLE_RETRIES
from scraper.database.transactions import LockScope, cpu_bound, writing
from scraper.http.errors import RefusedError
from scraper.http.politeness import JobDeferredError, PoliteClient
from scraper.models import ArticleJob, Source, Story
from scraper.parsing.articles.reader import Article, ListingPageError, NotAnArticleError, read_article
from scraper.parsing.languages import language_code
from scraper.parsing.urls import clean_link, is_home_page
from scraper.stories.arrivals import mark_ready, queue_for_clustering, settle_date
from scraper.stories.boilerplate import cut_boilerplate
from scraper.stories.deferred_stories import create_deferred_story

ACCEPT = "text/html, application/xhtml+xml, */*;q=0.5"
FILE_TYPE = re.compile(r"image/|audio/|video/|\w+/(pdf|zip|json|css|csv|calendar|javascript|rss|atom)\b", re.IGNORECASE)
# A paywall or consent wall rarely goes away, so such pages get fewer attempts than other failures.
ATTEMPTS_WHEN_NOT_AN_ARTICLE = 3


def attempt_article(job: ArticleJob, client: PoliteClient) -> None:
    """Whatever goes wrong is recorded on the job, not raised."""
    started = time.monotonic()
    try:
        article = fetch_article(job.source, job.url, job.sighting.title, client)
        # A job without a story creates one, and needs the exclusive lock in case another job creates the same story.
        with writing(LockScope.SHARED if job.story_id else LockScope.ALL):
            story_id = _store_article(job, article)
        cut_boilerplate([story_id])
    except JobDeferredError:
        return
    except Exception as error:
        message = explain_failure(error, job.url)
        with writing():
            _record_failure(job, error, message, time.monotonic() - started)


def fetch_article(source: Source, url: str, headline: str, client: PoliteClient) -> Article:
    response = client.get(url, {"Accept": ACCEPT})
    response.raise_unless_ok()
    if is_home_page(response.url):
        raise ListingPageError("The link leads to the site's home page, not to an article.")
    if FILE_TYPE.match(response.content_type):
        raise RefusedError("The link leads to a file, not to a web page.")
    with cpu_bound():
        return read_article(
            response.body,
            response.url,
            content_type=response.content_type,
            zone=source.zone,
            headline=headline,
            body_selector=source.body_selector,
            drop_selector=source.drop_selector,
        )


def _store_article(job: ArticleJob, article: Article) -> int | None:
    current = _reload(job)
    if not current:
        return None
    if story := current.story or create_deferred_story(current, article):
        before = story.title, story.text, story.published
        _fill(story, article, current)
        story.save()
        if (story.title, story.text, story.published) != before:
            queue_for_clustering([(story.pk, story.published)])
    current.delete()
    _finish(job)
    return story.pk if story else None


def _reload(job: ArticleJob) -> ArticleJob | None:
    """Reads the job again: during the fetch, its story may have changed or another worker may have finished it."""
    jobs = ArticleJob.objects.select_for_update(of=["self"]).select_related("story", "sighting", "source")
    return jobs.filter(pk=job.pk).first()


def _fill(story: Story, article: Article, job: ArticleJob) -> None:
    """The page only supplies what the listing left out, and a feed that carries the whole text keeps it."""
    source = job.source
    if story.has_full_text or source.body_selector or source.drop_selector or len(article.text) > len(story.text):
        story.text = article.text
    if not job.sighting.published and not story.has_full_text and article.published:
        story.published = settle_date(article.published, story.published)
    if (source.kind == Source.Kind.PAGE and story.source_id == source.pk) or not story.title:
        story.title = article.title or story.title
    story.author = story.author or article.author[:200]
    story.language = story.language or language_code(article.language)
    story.canonical_url = clean_link(article.canonical_url)
    story.has_full_text = True


def _record_failure(job: ArticleJob, error: Exception, message: str, seconds: float) -> None:
    attempts = job.attempts + 1
    allowed = ATTEMPTS_WHEN_NOT_AN_ARTICLE if isinstance(error, NotAnArticleError) else len(ARTICLE_RETRIES) + 1
    given_up = attempts >= allowed or isinstance(error, RefusedError)
    due_at = None if given_up else timezone.now() + ARTICLE_RETRIES[job.attempts]
    ArticleJob.objects.filter(pk=job.pk).update(attempts=attempts, error=message, due_at=due_at)
    if not (current := _reload(job)):
        return
    if not current.sighting.story_id and current.sighting.title and not isinstance(error, ListingPageError):
        create_deferred_story(current, Article())
    log_fetch(job.source, job.url, message, ok=False, seconds=seconds)
    _finish(job)


def _finish(job: ArticleJob) -> None:
    if job.story_id:
        mark_ready(job.story_id)
    if not ArticleJob.objects.filter(source=job.source, attempts=0).exists():
        measure(job.source)
