"""Fetches a story's article. The story keeps its summary unless the page gives a better text."""

import time

from django.utils import timezone

from scraper.crawling.article_pages import fetch_article, read_further_pages
from scraper.crawling.health import explain_failure, log_fetch, measure
from scraper.crawling.repeated_pages import RepeatedPageError, doubt_page, expose_notice, filled_values, remember_page
from scraper.crawling.schedule import ARTICLE_RETRIES
from scraper.database.transactions import LockScope, writing
from scraper.http.errors import RefusedError, ScrapeError
from scraper.http.politeness import JobDeferredError, PoliteClient
from scraper.models import ArticleJob, DoubtfulPage, Source, Story
from scraper.parsing.articles.reader import Article, ListingPageError, NotAnArticleError
from scraper.parsing.languages import language_code
from scraper.parsing.urls import clean_link
from scraper.parsing.wording.language_check import checked_tag
from scraper.stories.arrivals import mark_ready, queue_for_clustering, settle_date
from scraper.stories.boilerplate import cut_boilerplate
from scraper.stories.deferred_stories import create_deferred_story
from scraper.stories.repeated_articles import merge_repeated_article

# A paywall or consent wall rarely goes away, so such pages get fewer attempts than other failures.
ATTEMPTS_WHEN_NOT_AN_ARTICLE = 3
CLUSTERED_FIELDS = ("title", "text", "published", "language")


def attempt_article(job: ArticleJob, client: PoliteClient) -> None:
    """Whatever goes wrong is recorded on the job, not raised."""
    started = time.monotonic()
    try:
        article = fetch_article(job.source, job.url, job.sighting.title, client)
        if merge_repeated_article(job, article):
            return
        try:
            read_further_pages(article, job.source, client)
        except ScrapeError:
            # The pages that were read are better than the summary, until another attempt gets them all.
            _store(job, article, is_whole=False)
            raise
        _store(job, article, is_whole=True)
    except JobDeferredError:
        return
    except Exception as error:
        message = explain_failure(error, job.url)
        with writing():
            _record_failure(job, error, message, time.monotonic() - started)


def _store(job: ArticleJob, article: Article, is_whole: bool) -> None:
    doubt = doubt_page(job, article)
    # Without the exclusive lock, another job could create the same story, or store the same notice, meanwhile.
    with writing(LockScope.SHARED if job.story_id and not doubt else LockScope.ALL):
        is_notice = doubt and expose_notice(doubt, job.sighting.title)
        story_id = None if is_notice else _store_article(job, article, doubt, is_whole)
    if is_notice:
        raise RepeatedPageError
    cut_boilerplate([story_id])


def _store_article(job: ArticleJob, article: Article, doubt: DoubtfulPage | None, is_whole: bool) -> int | None:
    current = _reload(job)
    if not current:
        return None
    before = None
    if story := current.story or create_deferred_story(current, article):
        before = filled_values(story)
        if not current.story:
            # A story that is made from its page has had nothing but the link's title and date.
            listed = settle_date(job.sighting.published, timezone.now())
            before |= {"title": job.sighting.title, "published": listed.isoformat()}
        _fill(story, article, current)
        story.save()
        if any(value != before[name] for name, value in filled_values(story).items() if name in CLUSTERED_FIELDS):
            queue_for_clustering([(story.pk, story.published)])
    remember_page(job, doubt, before)
    if is_whole:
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
    if not source.language:
        story.language = language_code(checked_tag(story.language or article.language, story.text))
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
