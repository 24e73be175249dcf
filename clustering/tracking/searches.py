"""Searches for the clusters that use a topic's words, in every period of the archive.

A search gives only its newest matches. Where there are more, the rest of its period is cut up and searched again.
"""

from bisect import bisect_left
from collections.abc import Container, Sequence
from datetime import UTC, datetime, timedelta
from itertools import combinations, pairwise
from typing import NamedTuple

from clustering.engine.text.words import split_words
from clustering.search import Query, find_clusters
from clustering.search.find import newest_cluster_ids
from clustering.search.keys import EPOCH
from clustering.search.query import Before, Node, Not, Phrase, all_of, any_of

WORDS_SEARCHED = 14
STORIES_A_WORD = 60
STORIES_A_SEARCH = 200
STORIES_A_PERIOD = 50
# Where time is first cut, in days from the topic's first example.
_CUTS = (-180, -30, -5, 2, 7, 30, 120, 500)
_EARLIEST = datetime.min.replace(tzinfo=UTC)
# A search goes on while this share of what it finds is on the topic.
_WORTHWHILE_SHARE = 0.1


class _Unfinished(NamedTuple):
    """A search that found these clusters, and has more matches between `start` and `end`."""

    condition: Node
    start: datetime
    end: datetime
    found: list[int]


class Finder:
    def __init__(self, first_day: float) -> None:
        self._cuts = [_moment(first_day + days) for days in _CUTS]
        self._searched: set[Node] = set()
        self._strict: set[Node] = set()
        self._unfinished: list[_Unfinished] = []

    def search(self, words: Sequence[str], place_names: Sequence[str]) -> set[int]:
        """The ids of the clusters found. Searches that this finder has made before are not repeated."""
        phrases = [Phrase((word,)) for word in words[:WORDS_SEARCHED]]
        place = any_of(Phrase(tuple(split_words(name))) for name in place_names)
        self._strict.add(strict := _some_of(3, phrases[:5]))
        found: set[int] = set()
        for condition in self._new([place, _some_of(2, phrases[:6]), strict]):
            found.update(self._search_periods(condition))
        for phrase in self._new(phrases):
            found |= newest_cluster_ids(Query("", phrase), STORIES_A_WORD)
        return found

    def search_on(self, on_topic: Container[int], days: Sequence[float]) -> set[int]:
        """Go on with the searches that are finding the topic, and the strict ones in periods known to hold some of it.

        `days` are those of the clusters on the topic, in order. The result is empty when no such search is left.
        """
        unfinished, self._unfinished, found = self._unfinished, [], set[int]()
        for condition, start, end, earlier_found in unfinished:
            fruitful = sum(pk in on_topic for pk in earlier_found) >= _WORTHWHILE_SHARE * len(earlier_found)
            holds_topic = bisect_left(days, _day(start)) < bisect_left(days, _day(end))
            if fruitful or (holds_topic and condition in self._strict):
                # Searching each half gets past a lull, and takes fewer steps than paging would.
                for period in pairwise([start, start + (end - start) / 2, end]):
                    found.update(self._search_period(condition, *period, STORIES_A_SEARCH))
        return found

    def _new(self, conditions: Sequence[Node]) -> list[Node]:
        new = [condition for condition in dict.fromkeys(conditions) if condition not in self._searched]
        self._searched.update(new)
        return new

    def _search_periods(self, condition: Node) -> list[int]:
        newest = find_clusters(Query("", condition), STORIES_A_SEARCH)
        found = [match.cluster_id for match in newest.clusters]
        if end := newest.oldest:
            for period in pairwise([_EARLIEST, *(cut for cut in self._cuts if cut < end), end]):
                found += self._search_period(condition, *period, STORIES_A_PERIOD)
        return found

    def _search_period(self, condition: Node, start: datetime, end: datetime, limit: int) -> list[int]:
        matches = find_clusters(Query("", all_of([condition, Not(Before(start)), Before(end)])), limit)
        found = [match.cluster_id for match in matches.clusters]
        if matches.oldest:
            self._unfinished.append(_Unfinished(condition, start, matches.oldest, found))
        return found


def _moment(day: float) -> datetime:
    return EPOCH + timedelta(days=day)


def _day(moment: datetime) -> float:
    return (moment - EPOCH) / timedelta(days=1)


def _some_of(count: int, phrases: Sequence[Phrase]) -> Node:
    return any_of(map(all_of, combinations(sorted(phrases, key=lambda phrase: phrase.words), count)))
