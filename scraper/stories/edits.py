"""Updates a story when its item changes. Only the story's own source, or one on the same site, may do so."""

from django.utils import timezone

from scraper.models import ArticleJob, Sighting, Source, Story
from scraper.parsing.encodings import is_garbled
from scraper.parsing.items import Item
from scraper.parsing.link_aliases import without_amp
from scraper.parsing.urls import host_of, site_of
from scraper.stories.arrivals import queue_for_clustering
from scraper.stories.identity import ItemSignature
from scraper.stories.outlets import Outlets


def apply_edit(source: Source, sighting: Sighting, item: Item, signature: ItemSignature, kind: str) -> None:
    """The story's date stays as it is: sites that re-date an item on every fetch would keep it fresh for ever."""
    Sighting.objects.filter(pk=sighting.pk).update(**signature._asdict())
    moved = signature.key != sighting.key
    retitled = signature.title != sighting.title
    if not (moved or retitled or signature.summary != sighting.summary):
        return
    story = Story.objects.select_related("source").filter(pk=sighting.story_id or 0).first()
    if not story or not _may_edit(source, story):
        return
    # Front pages often reword their links, so the headline that was read from the article is kept.
    if kind == Source.Kind.PAGE and story.has_full_text:
        return
    if moved and item.url:
        _move(story, item.url)
    _rewrite(story, item)
    if retitled and story.has_full_text and source.full_text:
        job = {"sighting": sighting, "source": source, "url": story.url, "host": host_of(story.url)}
        ArticleJob.objects.update_or_create(story=story, defaults={**job, "due_at": timezone.now(), "attempts": 0})


def adopt_story(source: Source, story_id: int, item: Item, outlets: Outlets) -> None:
    """A site's own feed takes over a story that an aggregator, or a source since removed, listed first."""
    if not _is_own_site(source, item.url):
        return
    story = Story.objects.select_related("source").get(pk=story_id)
    has_indirect_link = without_amp(story.url) != story.url or not _is_own_site(source, story.url)
    if has_indirect_link and without_amp(item.url) == item.url:
        _move(story, item.url)
        story.save(update_fields=["url"])
    if not story.source or not _is_own_site(story.source, item.url):
        story.source, story.outlet = source, outlets.name_for(item)
        _rewrite(story, item)


def _move(story: Story, url: str) -> None:
    story.url = url
    ArticleJob.objects.filter(story=story).update(url=url, host=host_of(url))


def _is_own_site(source: Source, url: str) -> bool:
    return site_of(source.url) == site_of(url)


def _may_edit(source: Source, story: Story) -> bool:
    return story.source_id == source.pk or _is_own_site(source, story.url)


def _rewrite(story: Story, item: Item) -> None:
    before = story.title, story.text
    story.title = _newer(item.title, story.title)
    if not story.has_full_text:
        story.text = _newer(item.summary, story.text)
    story.save(update_fields=["source", "outlet", "url", "title", "text"])
    if (story.title, story.text) != before:
        queue_for_clustering([(story.pk, story.published)])


def _newer(listed: str, stored: str) -> str:
    return stored if not listed or (stored and is_garbled(listed, stored)) else listed
