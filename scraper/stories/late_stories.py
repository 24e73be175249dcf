"""Makes the story for a front page's link or a sitemap's bare address, once its page has been tried."""

from django.utils import timezone

from scraper.models import ArticleJob, Sighting, Story
from scraper.parsing.articles.reader import Article
from scraper.parsing.languages import language_code
from scraper.parsing.urls import clean_link, page_of, site_of
from scraper.stories.arrivals import announce, settle_date
from scraper.stories.identity import digest, story_identity


def create_late_story(job: ArticleJob, article: Article) -> Story | None:
    """Returns the new story, still without text, or None if the article turns out to be stored already."""
    title = article.title or job.sighting.title
    stated = article.published or job.sighting.published
    canonical_url = clean_link(article.canonical_url)
    address = canonical_url if site_of(canonical_url) == site_of(job.url) else job.url
    identity = story_identity(address, job.outlet, title, article.text, stated)
    twin = _find_twin(job, address, title, identity)
    # Some sites give every page one canonical address and one title.
    if twin and article.text and twin.has_full_text and twin.text != article.text and twin.url != job.url:
        twin, identity = None, digest(identity, job.url)
    story = twin or Story.objects.create(
        identity=identity,
        source=job.source,
        outlet=job.outlet,
        url=job.url,
        language=language_code(job.source.language),
        published=settle_date(stated, timezone.now()),
        title=title,
    )
    Sighting.objects.filter(pk=job.sighting_id).update(story=story)
    if twin:
        ArticleJob.objects.filter(pk=job.pk).delete()
        return None
    ArticleJob.objects.filter(pk=job.pk).update(story=story)
    announce([(story.pk, story.published)])
    return story


def _find_twin(job: ArticleJob, address: str, title: str, identity: str) -> Story | None:
    return (
        Story.objects.filter(sightings__key=job.sighting.key).first()
        or Story.objects.filter(sightings__key=digest(page_of(address)), title=title).first()
        or Story.objects.filter(identity=identity).first()
    )
