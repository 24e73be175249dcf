"""A topic's description, and the features that the scorer is given when an item is compared with it.

Likeness in wording is given only in relation to the background. Reports of unrelated shootings have a higher cosine
than most events of one war, so a scorer that has learned from plain cosines fails on another kind of news.
"""

import numpy as np

from clustering.engine.arrays import Floats, Records, run_starts
from clustering.engine.tracking.items import BODY, COUNTRY, LEAD, NAMES, SHARE, STATE, VIEWS, TermTable, entries_of

BACKGROUND_CLUSTERS = 600
# `compare` gives this too, but the scorer must not learn from it.
PLAIN_COSINE = "plain cosine"

_VIEW_NAMES = {BODY: "body", LEAD: "lead", NAMES: "names", COUNTRY: "country", STATE: "state"}
# The table's column after the views.
_NAMES_SQUARED = VIEWS
# The closest few of the background may well be on the topic, so they are left out when measuring chance likeness.
_LIKELY_ON_TOPIC = 3
_CLOSE_SHARE = 0.02
# A term that this share of the background uses is about half as distinct as one that none of it does.
_COMMON_SHARE = 0.01
# A young archive has little background, so some is assumed: this many items, with cosines of about this much.
_ASSUMED_ITEMS, _ASSUMED_COSINE = 30, 0.02
_PLACE_WEIGHT = 0.1
_NEARBY_DAYS = 14


class Description:
    """The weighted mean of a topic's members, of which the first `examples` are the reader's."""

    def __init__(self, members: Records, shares: Floats, examples: int, background: Records) -> None:
        member, terms, weights = entries_of(members)
        self._table = TermTable(terms, np.vstack([weights.T, weights[:, NAMES] ** 2]) * shares[member])
        self._norms = np.linalg.norm(self._table.columns, axis=1) + 1e-6
        subjects = shares @ members["subjects"]
        self._subjects = subjects / (np.linalg.norm(subjects) + 1e-6)
        self._days, self._example_days = np.sort(members["day"]), np.sort(members["day"][:examples])
        filed = members["topic"] > 0
        self._topics, topic, self._topic_counts = np.unique(
            members["topic"][filed], return_inverse=True, return_counts=True
        )
        self._topic_shares = np.bincount(topic, shares[filed] / shares[filed].sum())
        self._describe_background(background)
        self._own_features = {
            "topic size": np.log(min(int(members["size"].sum()), 50)),
            "topic span": np.log1p(np.ptp(self._days)),
            "topic country": self._norms[COUNTRY],
            "topic state": self._norms[STATE],
            "background country": self._chance_country,
        }

    def _describe_background(self, background: Records) -> None:
        """How alike other news is by chance. This is what lets one threshold serve broad and narrow topics."""
        # When a storyline is picked up in its middle, the news before is full of it, and that is no chance.
        others = background[~np.isin(background["topic"], self._topics)]
        row, weights, slots = self._table.find(others)
        # A term that the news was already full of, be it a word or a place, does not single the topic out.
        uses = np.bincount(slots, minlength=len(self._table.terms)) / (_COMMON_SHARE * len(others) + 2)
        self._distinctness = 1 / (1 + uses)
        body, country, state = (
            np.bincount(row, weights[view] * self._table.columns[view, slots] / self._norms[view], len(others))
            for view in (BODY, COUNTRY, STATE)
        )
        self._chance_body, self._chance_with_places = np.sort(body), np.sort(body + _PLACE_WEIGHT * (country + state))
        skipped = int(len(others) * _CLOSE_SHARE)
        closest = self._chance_body[::-1][skipped + _LIKELY_ON_TOPIC :][: skipped + 5]
        self._chance_cosine = closest.sum() / (skipped + 5) + _ASSUMED_COSINE / 2
        self._chance_country = np.log(country.sum() / (len(others) + _ASSUMED_ITEMS) + 0.01)
        self._chance_subject = (others["subjects"] @ self._subjects).sum() / (len(others) + 5)

    def compare(self, items: Records) -> dict[str, Floats]:
        days = items["day"]
        nearby = np.searchsorted(self._days, days + _NEARBY_DAYS) - np.searchsorted(self._days, days - _NEARBY_DAYS)
        return {
            **self._compare_terms(items),
            **self._compare_shared_topics(items),
            "subject": items["subjects"] @ self._subjects * (1 - self._chance_subject),
            "days from topic": np.log1p(_distance_to_nearest(days, self._days)),
            "days from examples": np.log1p(_distance_to_nearest(days, self._example_days)),
            "members nearby": np.log1p(nearby.clip(max=20)),
            "has country": items["has_country"].astype(np.float32),
            "has state": items["has_state"].astype(np.float32),
            **{name: np.full(len(items), value) for name, value in self._own_features.items()},
        }

    def _compare_terms(self, items: Records) -> dict[str, Floats]:
        row, item, slots = self._table.find(items)
        topic = self._table.columns[:, slots]

        def total(values: Floats) -> Floats:
            return np.bincount(row, values, len(items))

        features, cosines = {}, {}
        for view, name in _VIEW_NAMES.items():
            products = item[view] * topic[view] / self._norms[view]
            cosines[view] = total(products)
            features[f"distinct {name}"] = np.sqrt(total(products * self._distinctness[slots]))
        with_places = cosines[BODY] + _PLACE_WEIGHT * (cosines[COUNTRY] + cosines[STATE])
        strongest, starts = np.zeros(len(items)), run_starts(row)
        strongest[row[starts]] = np.maximum.reduceat(item[BODY] * topic[BODY], starts)
        return features | {
            PLAIN_COSINE: cosines[BODY],
            **{f"{_VIEW_NAMES[view]} cosine": np.sqrt(cosines[view]) for view in (NAMES, COUNTRY, STATE)},
            "contrast": np.log((np.sqrt(cosines[BODY]) + 0.03) / (np.sqrt(self._chance_cosine) + 0.03)),
            "surprise": _surprise(cosines[BODY], self._chance_body),
            "surprise with places": _surprise(with_places, self._chance_with_places),
            # These measure how much of each side's weight is on names that the other has at all.
            "topic names covered": np.sqrt(total(topic[_NAMES_SQUARED] * item[SHARE])),
            "item names covered": np.sqrt(total(item[NAMES] ** 2 * topic[SHARE])),
            "strongest term": np.sqrt(strongest),
        }

    def _compare_shared_topics(self, items: Records) -> dict[str, Floats]:
        """How much of the topic is in each item's shared topic, and how much of that shared topic is in the topic."""
        known, sizes = self._topics, items["topic_size"].clip(1).astype(np.float32)
        slots = np.where(np.isin(items["topic"], known), np.searchsorted(known, items["topic"]), -1)
        share, count = np.append(self._topic_shares, 0)[slots], np.append(self._topic_counts, 0)[slots]
        return {
            "same topic": np.sqrt(share),
            "its topic merged": (count / sizes).clip(max=1),
            "its topic size": np.log(sizes.clip(max=300)),
        }


def _surprise(cosines: Floats, by_chance: Floats) -> Floats:
    """Minus the log of the share of the background that is as alike as this. `by_chance` is in order."""
    as_alike = (
        len(by_chance) - np.searchsorted(by_chance, cosines) + _ASSUMED_ITEMS * np.exp(-cosines / _ASSUMED_COSINE)
    )
    surprise: Floats = np.log((len(by_chance) + _ASSUMED_ITEMS + 1) / (as_alike + 1))
    return surprise


def _distance_to_nearest(days: Floats, ordered: Floats) -> Floats:
    following = np.searchsorted(ordered, days)
    before, after = ordered[np.maximum(following - 1, 0)], ordered[np.minimum(following, len(ordered) - 1)]
    gaps: Floats = days - np.stack([before, after])
    distances: Floats = np.abs(gaps).min(axis=0)
    return distances
