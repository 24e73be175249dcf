"""Stores what a source lists: each item once, as a new story, a second sighting of one, or an edit."""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from django.db.models import Q
from django.utils import timezone

from scraper.database.transactions import writing
from scraper.models import Arrival, ArticleJob, Sighting, Source, Story
from scraper.parsing.items import Item
from scraper.parsing.languages import first_language_code, language_code
from scraper.parsing.listings import Listing
from scraper.parsing.urls import host_of
from scraper.parsing.wording.language_check import checked_tag
from scraper.stories.arrivals import ARTICLE_WAIT, queue_for_clustering, settle_date
from scraper.stories.boilerplate import cut_boilerplate
from scraper.stories.edits import adopt_story, apply_edit
from scraper.stories.identity import ItemSignature, SignedItem, digest, linkless_key, story_identity
from scraper.stories.matching import Matcher, without_duplicates
from scraper.stories.outlets import Outlets
from scraper.stories.tombstones import find_tombstones

ITEMS_PER_TRANSACTION = 300
LOOKUP_KEYS = ("key", "guid", "path_key", "date_key")


def store_listing(source: Source, listing: Listing) -> int:
    """Returns how many of its items were new."""
    outlets = Outlets(source, listing)
    new = 0
    for signed in _batches(usable_items(source, listing)):
        with writing():
            new += _Batch(source, listing, outlets, signed).store()
            cut_boilerplate(Arrival.objects.filter(story__source=source).values_list("story", flat=True))
    return new


def usable_items(source: Source, listing: Listing) -> list[SignedItem]:
    items = [item for item in listing.items if item.title or item.summary or (item.url and source.full_text)]
    outlets = Outlets(source, listing)
    return without_duplicates([(item, ItemSignature.of(item, outlets.publisher_of(item))) for item in items])


def _batches(signed: list[SignedItem]) -> Iterator[list[SignedItem]]:
    """Reverses the listing, to store the oldest first. Items that share a link stay in one batch to be compared."""
    by_key = defaultdict(list)
    for item, signature in reversed(signed):
        by_key[signature.key].append((item, signature))
    batch: list[SignedItem] = []
    for group in by_key.values():
        batch += group
        if len(batch) >= ITEMS_PER_TRANSACTION:
            yield batch
            batch = []
    if batch:
        yield batch


def signature_of(sighting: Sighting) -> ItemSignature:
    return ItemSignature(*(getattr(sighting, name) for name in ItemSignature._fields))


class _Batch:
    def __init__(self, source: Source, listing: Listing, outlets: Outlets, signed: list[SignedItem]) -> None:
        self.source, self.listing, self.outlets = source, listing, outlets
        self.signed = signed
        self.items = [item for item, _ in signed]
        self.now = timezone.now()
        self.signatures = [signature for _, signature in signed]
        keys = {name: {getattr(signature, name) for signature in self.signatures} - {""} for name in LOOKUP_KEYS}
        any_key = reduce(or_, (Q((f"{name}__in", values)) for name, values in keys.items()))
        any_key |= Q(key__in={linkless_key(item) for item in self.items if not item.guid})
        # These are split by source in Python. A filter in SQL would make the database read all the source's sightings.
        related = sorted(Sighting.objects.filter(any_key), key=lambda seen: seen.pk)
        self.own = [seen for seen in related if seen.source_id == source.pk]
        self.foreign = [
            seen
            for seen in related
            if seen.source_id != source.pk and any(getattr(seen, name) in keys[name] for name in keys if name != "guid")
        ]
        self.matcher = Matcher(
            signed, [signature_of(seen) for seen in self.own], trust_links=listing.kind != Source.Kind.FEED
        )

    def store(self) -> int:
        known = self.matcher.pair()
        for index, position in known.items():
            if self.signatures[index] != signature_of(self.own[position]):
                apply_edit(
                    self.source, self.own[position], self.items[index], self.signatures[index], self.listing.kind
                )
        unknown = [index for index in range(len(self.items)) if index not in known]
        if not unknown:
            return 0
        story_ids = self._find_elsewhere(unknown)
        new = [index for index in unknown if index not in story_ids]
        for index, story_id in story_ids.items():
            if story_id and self.listing.kind == Source.Kind.FEED:
                adopt_story(self.source, story_id, self.items[index], self.outlets)
        # Stories that were kept when their source was removed pass to the next source that lists them.
        Story.objects.filter(pk__in=list(filter(None, story_ids.values())), source=None).update(source=self.source)
        created = self._create_stories([index for index in new if not self._needs_its_page(index)], story_ids)
        sightings = {index: self._build_sighting(self.signatures[index], story_ids.get(index)) for index in unknown}
        Sighting.objects.bulk_create(sightings.values())
        self._queue(sightings, created, [index for index in new if self._needs_its_page(index)])
        return len(new)

    def _find_elsewhere(self, unknown: list[int]) -> dict[int, int | None]:
        """The stories that other sources brought for these items. None stands for one that was deleted since."""
        if not self.foreign:
            return {}
        unread = ArticleJob.objects.filter(sighting__in=self.foreign, story=None)
        passed_over = set(unread.values_list("sighting", flat=True))
        own_stories = {seen.story_id for seen in self.own} - {None}
        usable = [seen for seen in self.foreign if seen.pk not in passed_over and seen.story_id not in own_stories]
        others = list({(seen.key, seen.story_id): seen for seen in usable}.values())
        # A GUID means something only within its own feed.
        pairs = Matcher(self.signed, [signature_of(seen)._replace(guid="") for seen in others], trust_links=True).pair()
        return {index: others[pairs[index]].story_id for index in unknown if index in pairs and self.items[index].url}

    def _needs_its_page(self, index: int) -> bool:
        """A front page's link or a bare address becomes a story only once its page has been tried."""
        item = self.items[index]
        return self.source.full_text and (self.listing.kind == Source.Kind.PAGE or not (item.title or item.summary))

    def _create_stories(self, indexes: list[int], story_ids: dict[int, int | None]) -> dict[int, Story]:
        """Returns the new stories and fills in `story_ids`. Stories imported or purged earlier are not made again."""
        stories = {index: self._build_story(index) for index in indexes}
        same = Story.objects.filter(identity__in=[story.identity for story in stories.values()])
        existing = {identity: (pk, seen) for identity, pk, seen in same.values_list("identity", "pk", "sightings")}
        purged = find_tombstones(story.identity for story in stories.values())
        used = set(existing)
        for index, story in list(stories.items()):
            imported_id, sighted = existing.pop(story.identity, (None, True))
            if not sighted or (story.identity in purged and not imported_id):
                story_ids[index] = imported_id
                del stories[index]
            elif story.identity in used:
                story.identity = digest(story.identity, self.now.isoformat(), str(index))
            used.add(story.identity)
        Story.objects.bulk_create(stories.values())
        story_ids.update((index, story.pk) for index, story in stories.items())
        return stories

    def _build_story(self, index: int) -> Story:
        item = self.items[index]
        outlet = self.outlets.name_for(item)
        published = settle_date(item.published, self.now, index)
        stated = first_language_code(item.language, self.listing.language)
        return Story(
            identity=story_identity(item.url, outlet, item.title, item.summary, published),
            source=self.source,
            outlet=outlet,
            url=item.url,
            author=item.author[:200],
            language=language_code(self.source.language or checked_tag(stated, f"{item.title}\n{item.summary}")),
            published=published,
            first_seen=self.now,
            title=item.title,
            text=item.summary,
        )

    def _build_sighting(self, signature: ItemSignature, story_id: int | None) -> Sighting:
        return Sighting(source_id=self.source.pk, story_id=story_id, **signature._asdict())

    def _queue(self, sightings: dict[int, Sighting], created: dict[int, Story], unread: list[int]) -> None:
        waiting = {index for index in created if self.source.full_text and self.matcher.has_own_page(index)}
        wanted = sorted([*waiting, *unread, *self._lacking_text(sightings, created)], reverse=True)
        ArticleJob.objects.bulk_create(self._build_job(self.items[index], sightings[index]) for index in wanted)
        queue_for_clustering([(story.pk, story.published) for index, story in created.items() if index not in waiting])
        queue_for_clustering([(created[index].pk, created[index].published) for index in waiting], wait=ARTICLE_WAIT)

    def _lacking_text(self, sightings: dict[int, Sighting], created: dict[int, Story]) -> list[int]:
        """Items whose story came from a source that fetches no articles."""
        found = {seen.story_id: index for index, seen in sightings.items() if seen.story_id and index not in created}
        if not found or not self.source.full_text:
            return []
        lacking = Story.objects.filter(pk__in=found, has_full_text=False, article_job=None).values_list("pk", flat=True)
        return [found[story_id] for story_id in lacking if self.matcher.has_own_page(found[story_id])]

    def _build_job(self, item: Item, sighting: Sighting) -> ArticleJob:
        return ArticleJob(
            sighting=sighting,
            story_id=sighting.story_id,
            source=self.source,
            outlet=self.outlets.name_for(item),
            url=item.url,
            host=host_of(item.url),
            due_at=self.now,
        )
