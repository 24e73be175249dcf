"""Merges a new story into a stored one when its link turns out to lead to the same article.

Only the fetch shows where a click counter leads, or which page an AMP page copies.
"""

from django.db.models import Q
from django.utils import timezone

from scraper.database.transactions import writing
from scraper.models import ArticleJob, Sighting, Story
from scraper.parsing.articles.reader import Article
from scraper.parsing.urls import clean_link, is_home_page, page_of, site_of
from scraper.stories.boilerplate import CUTS, whole_text
from scraper.stories.identity import digest, path_key
from scraper.stories.matching import NEXT_ISSUE
from scraper.stories.removal import delete_stories


def merge_repeated_article(job: ArticleJob, article: Article) -> bool:
    """Returns whether the job's story was a repeat, in which case the story and the job are gone."""
    canonical_url = clean_link(article.canonical_url)
    is_credible = site_of(canonical_url) == site_of(article.url) and not is_home_page(canonical_url)
    address = canonical_url if is_credible else clean_link(article.url)
    title = job.sighting.title
    # A page under another headline may be a notice that many links end at.
    if not job.story_id or page_of(address) == page_of(job.url) or title.casefold() not in article.title.casefold():
        return False
    with writing():
        # Once a story is clustered, readers may have starred or filed it.
        story = Story.objects.filter(pk=job.story_id, has_full_text=False, arrival__ready_at__gt=timezone.now()).first()
        if not story or not title:
            return False
        original = _find_original(story, address, article)
        if original:
            story.sightings.update(story=original)
            delete_stories(Story.objects.filter(pk=story.pk))
        else:
            # This sighting is no source's. By it, a later link to the article's own address finds the story.
            key = path_key(address, title)
            Sighting.objects.get_or_create(
                story=story, path_key=key, source=None, published=story.published, title=title
            )
    return bool(original)


def _find_original(story: Story, address: str, article: Article) -> int | None:
    """Some sites give every page one canonical address, so the title, the day and any text must agree too."""
    sightings = Sighting.objects.filter(Q(key=digest(page_of(address))) | Q(path_key=path_key(address, story.title)))
    candidates = Story.objects.filter(
        pk__in=list(sightings.values_list("story", flat=True)),
        title=story.title,
        published__range=(story.published - NEXT_ISSUE, story.published + NEXT_ISSUE),
    ).exclude(pk=story.pk)
    for pk, has_full_text, text, cuts in candidates.values_list("pk", "has_full_text", "text", CUTS):
        if article.text in whole_text(text, cuts) if has_full_text else ArticleJob.objects.filter(story=pk).exists():
            return int(pk)
    return None
