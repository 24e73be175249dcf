"""Decides whether a listed item is one that was seen before. No GUID, link, title or date is trusted alone."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import time, timedelta
from difflib import SequenceMatcher

from scraper.parsing.items import Item
from scraper.parsing.link_aliases import without_amp
from scraper.parsing.listings import CreditedItem
from scraper.parsing.urls import is_home_page, is_media_file, page_of
from scraper.stories.identity import ItemSignature, SignedItem, has_article_path, linkless_key

MAX_COMPARED_CHARACTERS = 300
# An item is compared with at most this many others that share its link or GUID, which keeps matching linear.
MAX_CANDIDATES = 20
# A GUID with a long number or a hash in it is probably a real id, and not just the item's position in the list.
SERIAL_GUID = re.compile(r"\d{3}|[0-9a-f]{8}")
NUMBER = re.compile(r"\d+")
# An address with a number or a three-word slug probably belongs to one article, unlike "/" or "/notices".
ARTICLE_ADDRESS = re.compile(r"//[^/]+/.*(\d|[-_][^\W_]++[-_]\w)")
# Stories this far apart may be two issues of a daily column. It is under a day, as an issue may come early.
NEXT_ISSUE = timedelta(hours=20)
# An item that keeps its page or a real id may be dated anew for this long, and still be the same story.
LONGEST_REVISION = timedelta(days=7)
MIN_DISTINCTIVE_TITLE_BYTES = 20
# A typing slip moves fewer letters than this.
MISPLACED_LETTERS = 2.5


def _agreement(one: ItemSignature, other: ItemSignature) -> int:
    """Scores from -3 to 3: one up for each of GUID, summary and date that is equal, one down for each that differs."""
    # A GUID that only repeats the link tells nothing more.
    guids = [signature.guid != signature.key and signature.guid for signature in (one, other)]
    pairs = [(guids[0], guids[1]), (one.summary, other.summary), (one.published, other.published)]
    return sum(1 if first == second else -1 for first, second in pairs if first and second)


def _same(first: object, second: object) -> bool:
    return bool(first) and first == second


def _differ(first: object, second: object) -> bool:
    return bool(first and second) and first != second


def _similarity(one: str, other: str) -> float:
    return SequenceMatcher(None, one[:MAX_COMPARED_CHARACTERS], other[:MAX_COMPARED_CHARACTERS], False).ratio()


def without_duplicates(signed: Sequence[SignedItem]) -> list[SignedItem]:
    """The items of one listing, less those that it lists twice."""
    kept: dict[tuple[str, str], list[ItemSignature]] = defaultdict(list)
    distinct = []
    for item, signature in signed:
        page = page_of(without_amp(item.url)) if item.url else signature.key
        alike = kept[signature.path_key if item.title and has_article_path(item.url) else page, signature.title]
        if not any(_is_duplicate(item, signature, earlier) for earlier in alike[-MAX_CANDIDATES:]):
            alike.append(signature)
            distinct.append((item, signature))
    return _without_shared_keys(distinct)


def _without_shared_keys(signed: list[SignedItem]) -> list[SignedItem]:
    """A key that two items of one listing have cannot tell which of them has a new link."""
    counts = Counter(key for _, signature in signed for key in (signature.path_key, signature.date_key))

    def unless_shared(key: str) -> str:
        return key if counts[key] == 1 else ""

    return [
        (item, each._replace(path_key=unless_shared(each.path_key), date_key=unless_shared(each.date_key)))
        for item, each in signed
    ]


def _is_duplicate(item: Item, new: ItemSignature, old: ItemSignature) -> bool:
    """Compares two items of one listing with the same page and title. Different summaries suggest separate notices."""
    if new.key != old.key:
        return not (_differ(new.summary, old.summary) or _differ(new.published, old.published))
    says_otherwise = _differ(new.summary, old.summary)
    if ARTICLE_ADDRESS.search(item.url):
        return not says_otherwise or _agreement(new, old) >= 0
    return _agreement(new, old) >= (1 if says_otherwise else 0)


class Matcher:
    """Pairs the listed items with `known` signatures, which must be given oldest first.

    The most reliable rules run first, and nothing is paired twice. With `trust_links`, any address other than a home
    page is taken to belong to one article.
    """

    def __init__(self, signed: Sequence[SignedItem], known: Sequence[ItemSignature], trust_links: bool = False) -> None:
        self._trust_links = trust_links
        self._items = [item for item, _ in signed]
        self.listed = [signature for _, signature in signed]
        self._known = known
        self._pairs: dict[int, int] = {}
        self._shared_keys = self._shared(lambda signature: signature.key)
        self._shared_guids = self._shared(lambda signature: signature.guid) | {""}
        self._shared_summaries = self._shared(lambda signature: signature.summary)

    def _shared(self, field: Callable[[ItemSignature], str]) -> set[str]:
        """The values that several listed items have, or several known ones."""
        counts = (Counter(map(field, group)) for group in (self.listed, self._known))
        return {value for counted in counts for value, count in counted.items() if count > 1}

    def has_own_page(self, index: int) -> bool:
        """Whether the page behind an item's link is about that item alone."""
        url = self._items[index].url
        is_page = bool(url) and not is_home_page(url) and not is_media_file(url)
        return is_page and self.listed[index].key not in self._shared_keys

    def pair(self) -> dict[int, int]:
        """Maps the position of each recognised item to the position of its known signature."""
        if not self._known:
            return {}
        self._pair_by(lambda signature: signature._replace(path_key="", date_key=""))
        self._pair_by(lambda signature: (signature.key, signature.title, signature.published, signature.summary))
        self._pair_by(lambda signature: (signature.key, signature.title), self._is_relisted)
        self._pair_by(lambda signature: signature.guid, self._is_edit_under_guid)
        self._pair_by(lambda signature: signature.key, self._is_edit_under_link)
        self._pair_by(lambda signature: signature.path_key, _has_new_parameters)
        self._pair_by(lambda signature: signature.date_key, self._has_new_link)
        self._pair_by(lambda signature: (signature.title, signature.published), _has_gained_link)
        return self._pairs

    def _pair_by(
        self,
        key: Callable[[ItemSignature], object],
        accept: Callable[[Item, ItemSignature, ItemSignature], bool] | None = None,
    ) -> None:
        free = defaultdict(list)
        taken = set(self._pairs.values())
        for position, signature in enumerate(self._known):
            if position not in taken and key(signature):
                free[key(signature)].append(position)
        for index, signature in self._unpaired():
            candidates = free[key(signature)]
            for position in reversed(candidates[-MAX_CANDIDATES:]):
                compared = self._items[index], signature, self._known[position]
                if not accept or (accept(*compared) and not self._is_later_story(*compared)):
                    self._pairs[index] = position
                    candidates.remove(position)
                    break

    def _unpaired(self) -> Iterator[tuple[int, ItemSignature]]:
        return ((index, signature) for index, signature in enumerate(self.listed) if index not in self._pairs)

    def _is_later_story(self, item: Item, new: ItemSignature, old: ItemSignature) -> bool:
        """Whether an item that says something else is dated too far from the known one to be an edit of it."""
        if not (new.published and old.published) or (new.key, new.title, new.summary) == (
            old.key,
            old.title,
            old.summary,
        ):
            return False
        same_page = bool(item.url) and new.key == old.key and not is_home_page(item.url)
        if same_page and self._names_one_article(item.url):
            return False
        same_id = _same(new.guid, old.guid) and SERIAL_GUID.search(item.guid)
        return abs(new.published - old.published) >= (LONGEST_REVISION if same_page or same_id else NEXT_ISSUE)

    def _is_relisted(self, item: Item, new: ItemSignature, old: ItemSignature) -> bool:
        """Judges items with the same link and title. A daily "Weather" at one address is still new each day."""
        agreement = _agreement(new, old)
        if agreement >= 0 or new.key in self._shared_keys:
            return agreement >= 0
        return agreement > -3 or self._names_one_article(item.url)

    def _is_edit_under_guid(self, item: Item, new: ItemSignature, old: ItemSignature) -> bool:
        """Some sites renumber their items on every fetch, so if the link changed, an equal GUID is not enough."""
        if new.guid in self._shared_guids:
            return False
        if new.key == old.key:
            return True
        same_date = _same(new.published, old.published)
        signs = same_date + (_same(new.summary, old.summary) and new.summary not in self._shared_summaries)
        if SERIAL_GUID.search(item.guid):
            return signs > 0 or not item.url or _similarity(new.title, old.title) > 0.5
        if _same(new.title, old.title):
            return same_date or not _differ(new.summary, old.summary)
        if not item.url and not item.guid.isdecimal() and new.published == old.published:
            return True
        return _is_correction(new, old, similarity=0.8 - 0.2 * signs)

    def _is_edit_under_link(self, item: Item, new: ItemSignature, old: ItemSignature) -> bool:
        if not item.url:
            return False
        if new.key in self._shared_keys:
            # "Mill Lane closed" and "Bell Lane closed" are alike too, so here similarity is not enough.
            same_words = _same(new.summary, old.summary) and new.summary not in self._shared_summaries
            return (
                _is_correction(new, old)
                and _agreement(new, old) >= 1
                and (same_words or is_typo_fix(new.title, old.title))
            )
        if is_home_page(item.url):
            is_corrected = is_typo_fix(new.title, old.title) or _same(new.summary, old.summary)
            return is_corrected and _is_correction(new, old) and _agreement(new, old) >= 0
        agreement = _agreement(new, old)
        if agreement >= 0 or _same(new.published, old.published) or _same(new.summary, old.summary):
            return True
        if agreement > -3 and len(self.listed) > 1 and not self._shared_keys:
            # Every other item here has a link of its own, so this one probably has too.
            return True
        return self._names_one_article(item.url) or (new.title != old.title and _is_correction(new, old))

    def _has_new_link(self, item: Item, new: ItemSignature, old: ItemSignature) -> bool:
        """Judges items with the same publisher, title and date. Notices such as "Road closed" can share all three."""
        if _differ(new.summary, old.summary) and not isinstance(item, CreditedItem):
            return False
        if _same(new.summary, old.summary) and new.summary not in self._shared_summaries:
            return True
        has_time_of_day = new.published is not None and new.published.time() != time()
        return has_time_of_day and len(new.title.encode()) >= MIN_DISTINCTIVE_TITLE_BYTES

    def _names_one_article(self, url: str) -> bool:
        return not is_home_page(url) if self._trust_links else bool(ARTICLE_ADDRESS.search(url))


def _has_new_parameters(item: Item, new: ItemSignature, old: ItemSignature) -> bool:
    """Judges items with the same title, whose links differ only in parameters or in that one is for AMP."""
    differences = _differ(new.summary, old.summary) + _differ(new.published, old.published)
    if has_article_path(item.url):
        return differences < 2
    is_plain_page = "?" not in without_amp(item.url)
    return not differences and (is_plain_page or _same(new.summary, old.summary) or _same(new.published, old.published))


def _has_gained_link(item: Item, new: ItemSignature, old: ItemSignature) -> bool:
    """Judges items with the same title and date."""
    return bool(item.url) and old.key == linkless_key(item) and new.summary == old.summary


def _is_correction(new: ItemSignature, old: ItemSignature, similarity: float = 0.8) -> bool:
    return NUMBER.findall(new.title) == NUMBER.findall(old.title) and _similarity(new.title, old.title) > similarity


def is_typo_fix(title: str, old_title: str) -> bool:
    """Whether the titles differ only in case, punctuation, a few misplaced letters, and one added or missing."""
    letters, old_letters = ("".join(filter(str.isalnum, each.casefold())) for each in (title, old_title))
    counts, old_counts = Counter(letters), Counter(old_letters)
    changed = (counts - old_counts).total() + (old_counts - counts).total()
    # "Alder beat Birch" has the letters of "Birch beat Alder".
    return (
        changed <= 1
        and NUMBER.findall(title) == NUMBER.findall(old_title)
        and (1 - _similarity(letters, old_letters)) * len(letters[:MAX_COMPARED_CHARACTERS]) < MISPLACED_LETTERS
    )
