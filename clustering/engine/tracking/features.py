"""A topic's description, and the features that the scorer is given when a story is compared with it."""

from collections.abc import Sequence

import numpy as np

from clustering.engine.arrays import Floats, Integers, Records, run_starts
from clustering.engine.tracking.items import BODY, COUNTRY, LEAD, NAMES, SHARE, STATE, VIEWS, TermTable, entries_of

_COSINES = {BODY: "body", LEAD: "lead", NAMES: "names", COUNTRY: "country", STATE: "state"}
# The table's columns after the views.
_BODY_SQUARED, _NAMES_SQUARED, _EXAMPLES = range(VIEWS, VIEWS + 3)

MERGED_WEIGHT = 0.35
# Together, merged stories never weigh more than this many times the examples, so the topic cannot wander off.
MOST_MERGED_WEIGHT = 4.0
# The closest few background stories may well be on the topic, so they are left out when measuring chance likeness.
_LIKELY_ON_TOPIC = 3
_CLOSE_SHARE = 0.02
# A term that this share of the background uses is about half as distinct as one that none of it does.
_COMMON_SHARE = 0.01


class Description:
    """The weighted mean of a topic's examples and merged stories. These and `background` are indexes into `items`."""

    def __init__(self, items: Records, examples: Sequence[int], merged: Sequence[int], background: Integers) -> None:
        self._items = items
        members = items[[*examples, *merged]]
        merged_weight = min(MERGED_WEIGHT, MOST_MERGED_WEIGHT * len(examples) / max(len(merged), 1))
        self.shares = np.repeat([1, merged_weight], [len(examples), len(merged)])
        self.shares /= self.shares.sum()

        member, terms, weights = entries_of(members)
        body, names = weights[:, BODY], weights[:, NAMES]
        columns = np.vstack([weights.T, body**2, names**2, body * (member < len(examples))])
        self._table = TermTable(terms, columns * self.shares[member])
        self._norms = np.linalg.norm(self._table.columns, axis=1) + 1e-6
        subjects = self.shares @ members["subjects"]
        self._subjects = subjects / (np.linalg.norm(subjects) + 1e-6)
        self._days, self._example_days = np.sort(members["day"]), np.sort(members["day"][: len(examples)])
        row, others, slots = self._table.find(items, background)
        # A term that the news was already full of, be it a word or a place, does not single the topic out.
        uses = np.bincount(slots, minlength=len(self._table.terms)) / (_COMMON_SHARE * len(background) + 2)
        self._distinctness = 1 / (1 + uses)
        self._own_features = {
            "topic size": np.log(min(int(members["size"].sum()), 50)),
            "topic span": np.log1p(np.ptp(self._days)),
            "topic tightness": self._norms[BODY],
            "topic country": self._norms[COUNTRY],
            "topic state": self._norms[STATE],
            **self._describe_background(len(background), row, others, self._table.columns[:, slots]),
        }

    def compare(self, places: Integers) -> dict[str, Floats]:
        row, story, slots = self._table.find(self._items, places)
        topic = self._table.columns[:, slots]

        def root_of_sum(values: Floats) -> Floats:
            return np.sqrt(np.bincount(row, values, len(places)))

        features = {}
        for view, name in _COSINES.items():
            products = story[view] * topic[view] / self._norms[view]
            features[f"{name} cosine"] = root_of_sum(products)
            features[f"distinct {name}"] = root_of_sum(products * self._distinctness[slots])
        features["examples cosine"] = root_of_sum(story[BODY] * topic[_EXAMPLES] / self._norms[_EXAMPLES])
        features["subject cosine"] = np.sqrt(self._items["subjects"][places] @ self._subjects)
        # These measure how much of each side's weight is on terms that the other has at all.
        for view, squared in ((BODY, _BODY_SQUARED), (NAMES, _NAMES_SQUARED)):
            features[f"topic {_COSINES[view]} covered"] = root_of_sum(topic[squared] * story[SHARE])
            features[f"story {_COSINES[view]} covered"] = root_of_sum(story[view] ** 2 * topic[SHARE])
        strongest, starts = np.zeros(len(places)), run_starts(row)
        strongest[row[starts]] = np.maximum.reduceat(story[BODY] * topic[BODY], starts)
        features["strongest term"] = np.sqrt(strongest)
        features["shared terms"] = np.log1p(np.bincount(row, story[BODY] * topic[BODY] > 0, len(places)))
        features["story terms"] = np.log1p(np.count_nonzero(self._items["terms"][places], axis=1))

        days = self._items["day"][places]
        features["days from topic"] = np.log1p(_distance_to_nearest(days, self._days))
        features["days from examples"] = np.log1p(_distance_to_nearest(days, self._example_days))
        for level in ("country", "state"):
            features[f"story {level}"] = self._items[f"has_{level}"][places].astype(np.float32)
        return features | {name: np.full(len(places), value) for name, value in self._own_features.items()}

    def _describe_background(self, size: int, row: Integers, story: Floats, topic: Floats) -> dict[str, float]:
        """How alike other stories are by chance. This is what lets one threshold serve broad and narrow topics."""
        cosines = np.sort(np.bincount(row, story[BODY] * topic[BODY] / self._norms[BODY]))[::-1]
        count = int(size * _CLOSE_SHARE) + 5
        closest = cosines[count - 5 + _LIKELY_ON_TOPIC :][:count]
        same_country = story[COUNTRY] @ topic[COUNTRY] / self._norms[COUNTRY]
        return {
            "background cosine": np.sqrt(closest.sum() / count),
            "background country": np.log(same_country / (size + 20) + 0.01),
        }


def _distance_to_nearest(days: Floats, ordered: Floats) -> Floats:
    following = np.searchsorted(ordered, days)
    before, after = ordered[np.maximum(following - 1, 0)], ordered[np.minimum(following, len(ordered) - 1)]
    gaps: Floats = days - np.stack([before, after])
    distances: Floats = np.abs(gaps).min(axis=0)
    return distances
