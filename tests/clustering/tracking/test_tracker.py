import numpy as np
import pytest

from clustering.engine.detection.centroids import from_stories
from clustering.engine.text.analysis import Analyser, Article
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.tracking import thresholds
from clustering.engine.tracking.features import PLAIN_COSINE
from clustering.engine.tracking.items import make_items
from clustering.engine.tracking.learned import Tracker
from clustering.engine.tracking.search_terms import main_place_names

PLACES = ("bakery", "choir", "library", "tram", "school", "zoo")


def items_of(*texts):
    analysis = Analyser().analyse([Article(place, text, "", "", "en", 20_000) for place, text in enumerate(texts)])
    return make_items(from_stories(analysis, Frequencies().weigh(analysis)), ["en"] * len(texts))


def scores(tracker, items):
    return tracker.score(items, tracker.compare(items))


def test_a_city_counts_as_its_country():
    items = items_of(
        "Gunmen attack a checkpoint in Kabul", "Afghan troops repel a raid", "Peruvian troops repel a raid"
    )

    near, far = scores(Tracker(items[:1], items_of(*PLACES), items[:0]), items[1:])

    assert near > thresholds.REPORT > far
    assert main_place_names(items[:1], np.ones(1))[:2] == ["Afghanistan", "Afghan"]


def test_a_word_that_the_earlier_news_was_full_of_tells_less():
    earlier = items_of(*(f"Karsholm {word}" for word in PLACES))
    items = items_of("Karsholm quay cracks", "Karsholm whale", "Quay whale")
    features = Tracker(items[:1], earlier, items[:0]).compare(items[1:])

    common, distinct = features["distinct body"] ** 2 / features[PLAIN_COSINE]

    assert common < 0.4
    assert distinct == pytest.approx(1, abs=1e-3)


def test_a_storylines_own_past_does_not_make_its_words_common():
    earlier = items_of(*(f"Karsholm {word}" for word in PLACES))
    items = items_of("Karsholm quay cracks", "Karsholm whale")
    earlier["topic"] = items["topic"] = 7

    features = Tracker(items[:1], earlier, items[:0]).compare(items[1:])

    assert features["distinct body"] ** 2 == pytest.approx(features[PLAIN_COSINE])


def test_a_rejection_lowers_its_like_and_spares_the_rest():
    items = items_of(
        "Karsholm harbour wall cracks and the quay closes",
        "Karsholm harbour regatta yachts race for the cup",
        "Yachts gather for the Karsholm regatta cup",
        "Engineers inspect the cracked Karsholm quay wall",
    )
    before, after = (scores(Tracker(items[:1], items[:0], rejected), items[2:]) for rejected in (items[:0], items[1:2]))

    alike, unlike = before - after
    assert alike > 2
    assert unlike == 0
