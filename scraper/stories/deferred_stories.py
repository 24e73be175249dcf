"""Creates the story for a front page's link or an untitled sitemap entry.

Such a link may not lead to an article, so its story is deferred until the page has been tried.
"""

from django.utils import timezone

from scraper.models import ArticleJob, Sighting, Story
from scraper.parsing.articles.reader import Article
from scraper.parsing.languages import language_code
from scraper.parsing.urls import clean_link, page_of, site_of
from scraper.stories.arrivals import queue_for_clustering, settle_date
from scraper.stories.boilerplate import CUTS, whole_text
from scraper.stories.identity import digest, story_identity


def create_deferred_story(job: ArticleJob, article: Article) -> Story | None:
    """Returns the new story, still without text, or None if the article turns out to be stored already."""
    title = article.title or job.sighting.title
    stated = article.published or job.sighting.published
    canonical_url = clean_link(article.canonical_url)
    address = canonical_url if site_of(canonical_url) == site_of(job.url) else job.url
    identity = story_identity(address, job.outlet, title, article.text, stated)
    duplicate = _find_duplicate(job, address, title, identity)
    # Some sites give every page the same canonical address and title, so another text means another story.
    if (
        duplicate
        and article.text
        and duplicate.has_full_text
        and whole_text(*Story.objects.values_list("text", CUTS).get(pk=duplicate.pk)) != article.text
        and duplicate.url != job.url
    ):
        duplicate, identity = None, digest(identity, job.url)
    story = duplicate or Story.objects.create(
        identity=identity,
        source=job.source,
        outlet=job.outlet,
        url=job.url,
        language=language_code(job.source.language),
        published=settle_date(stated, timezone.now()),
        title=title,
    )
    Sighting.objects.filter(pk=job.sighting_id).update(story=story)
    if duplicate:
        ArticleJob.objects.filter(pk=job.pk).delete()
        return None
    ArticleJob.objects.filter(pk=job.pk).update(story=story)
    queue_for_clustering([(story.pk, story.published)])
    return story


def _find_duplicate(job: ArticleJob, address: str, title: str, identity: str) -> Story | None:
    return (
        Story.objects.filter(sightings__key=job.sighting.key).first()
        or Story.objects.filter(sightings__key=digest(page_of(address)), title=title).first()
        or Story.objects.filter(identity=identity).first()
    )
