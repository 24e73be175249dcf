"""One attempt at one article. The story keeps its summary unless the page gives something better."""

import re
import time

from django.utils import timezone

from scraper.crawling.health import explain_failure, log_fetch, measure
from scraper.crawling.schedule import ARTICLE_RETRIES
from scraper.database.transactions import Excluding, computing, writing
from scraper.http.errors import RefusedError
from scraper.http.politeness import TurnSpentError, Visit
from scraper.models import ArticleJob, Source, Story
from scraper.parsing.articles.reader import Article, ListingPageError, NotAnArticleError, read_article
from scraper.parsing.languages import language_code
from scraper.parsing.urls import clean_link, is_home_page
from scraper.stories.arrivals import announce, settle_date, stop_waiting
from scraper.stories.late_stories import create_late_story

ACCEPT = "text/html, application/xhtml+xml, */*;q=0.5"
FILE_TYPE = re.compile(r"image/|audio/|video/|\w+/(pdf|zip|json|css|csv|calendar|javascript|rss|atom)\b", re.IGNORECASE)
# A wall seldom comes down, and would cost a site that has one several requests for every story.
ATTEMPTS_AT_A_WALL = 3


def attempt_article(job: ArticleJob, visit: Visit) -> None:
    """Whatever goes wrong is recorded on the job, not raised."""
    started = time.monotonic()
    try:
        article = fetch_article(job.source, job.url, job.sighting.title, visit)
        # A story that is yet to be made may turn out to be one that another job is making.
        with writing(Excluding.NONE if job.story_id else Excluding.ALL):
            _store_article(job, article)
    except TurnSpentError:
        return
    except Exception as error:
        message = explain_failure(error, job.url)
        with writing():
            _record_failure(job, error, message, time.monotonic() - started)


def fetch_article(source: Source, url: str, headline: str, visit: Visit) -> Article:
    response = visit.get(url, {"Accept": ACCEPT})
    response.raise_unless_ok()
    if is_home_page(response.url):
        raise ListingPageError("The link leads to the site's home page, not to an article.")
    if FILE_TYPE.match(response.content_type):
        raise RefusedError("The link leads to a file, not to a web page.")
    with computing():
        return read_article(
            response.body,
            response.url,
            content_type=response.content_type,
            zone=source.zone,
            headline=headline,
            body_selector=source.body_selector,
            drop_selector=source.drop_selector,
        )


def _store_article(job: ArticleJob, article: Article) -> None:
    current = _reload(job)
    if not current:
        return
    if story := current.story or create_late_story(current, article):
        before = story.title, story.text, story.published
        _fill(story, article, current)
        story.save()
        if (story.title, story.text, story.published) != before:
            announce([(story.pk, story.published)])
    current.delete()
    _finish(job)


def _reload(job: ArticleJob) -> ArticleJob | None:
    """During the fetch its story may have been edited or deleted, or another worker may have done the job."""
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
    allowed = ATTEMPTS_AT_A_WALL if isinstance(error, NotAnArticleError) else len(ARTICLE_RETRIES) + 1
    given_up = attempts >= allowed or isinstance(error, RefusedError)
    due_at = None if given_up else timezone.now() + ARTICLE_RETRIES[job.attempts]
    ArticleJob.objects.filter(pk=job.pk).update(attempts=attempts, error=message, due_at=due_at)
    if not (current := _reload(job)):
        return
    if not current.sighting.story_id and current.sighting.title and not isinstance(error, ListingPageError):
        create_late_story(current, Article())
    log_fetch(job.source, job.url, message, ok=False, seconds=seconds)
    _finish(job)


def _finish(job: ArticleJob) -> None:
    if job.story_id:
        stop_waiting(job.story_id)
    if not ArticleJob.objects.filter(source=job.source, attempts=0).exists():
        measure(job.source)
