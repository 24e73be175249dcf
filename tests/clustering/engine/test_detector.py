import random
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from clustering.engine.detection import pool
from clustering.engine.detection.centroids import CENTROID
from clustering.engine.detection.detector import Detector
from clustering.engine.scorer import shipped_scorer
from clustering.engine.text.analysis import Article
from clustering.engine.text.frequencies import Frequencies
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.metrics import b_cubed
from clustering.evaluation.replay import analyse_in_batches, final_clusters, replay
from demo.stories import load_stories
from tests.clustering.news import EVERYDAY, rare_words, stories, story


def articles(records):
    return [
        Article(place, each.title, each.text, each.source, each.language, each.published.timestamp() / 86400)
        for place, each in enumerate(records)
    ]


def outcomes(records, batch_size=500, detector=None):
    return list(replay(detector or Detector(shipped_scorer()), analyse_in_batches(articles(records), batch_size)))


def clusters(records, batch_size=500, detector=None):
    found = final_clusters(outcomes(records, batch_size, detector))
    return [found[place] for place in range(len(records))]


def originals(records):
    return [each.reprint_of for outcome in outcomes(records) for each in outcome.placements]


def demo_news():
    news = load_stories()
    return news, [
        Article(place, each.title, each.text, each.outlet.name, "en", 20_000 - each.age.total_seconds() / 86400)
        for place, each in enumerate(news)
    ]


@pytest.mark.parametrize("batch_size", [3, 500])
def test_the_demo_news_is_clustered_well_from_a_cold_start(batch_size):
    news, told = demo_news()
    labelled = LabelledSet(
        "demo", told, {place: each.event for place, each in enumerate(news) if each.event}, batch_size
    )
    found = final_clusters(replay(Detector(shipped_scorer()), labelled.batches))
    assert b_cubed(labelled.judge(found)).f1 > 0.9


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("event", ["fire", "flood", "vote"])
def test_an_event_that_is_all_the_news_of_a_young_archive_is_one_cluster(event, live):
    labelled = LabelledSet(event, articles(stories([event], 30)), {})
    found = final_clusters((labelled.arriving_live() if live else labelled).replay(Detector(shipped_scorer())))
    assert len(set(found.values())) == 1


def test_the_same_input_gives_the_same_outcome():
    records = stories(["fire", "vote", "flood"], 6)
    assert outcomes(records, 4) == outcomes(records, 4)


@pytest.mark.parametrize("batch_size", [7, 500])
def test_a_huge_event_fills_a_few_clusters_and_none_passes_three_times_the_cap(batch_size):
    sizes = Counter(clusters(stories(["fire"], 150), batch_size, Detector(shipped_scorer(), cap=8)))
    assert 8 < max(sizes.values()) <= 24
    assert len(sizes) <= 150 / 8


def test_the_bar_rises_steadily_past_the_cap():
    threshold = Detector(shipped_scorer(), cap=10).threshold
    assert threshold(2) == threshold(10) < threshold(15) < threshold(20) < threshold(30) < 1 < threshold(31)


def test_reprints_do_not_count_towards_the_cap():
    copies = [replace(story("fire"), source=f"Paper {number}") for number in range(20)]
    assert len(set(clusters(copies, 3, Detector(shipped_scorer(), cap=1)))) == 1


def test_age_lowers_the_score():
    def score(hours):
        background = [story(f"event {number}") for number in range(50)]
        reason = outcomes([*background, story("fire"), story("fire", 1, hours=hours)])[-1].placements[-1].reason
        return reason.score if reason else 0

    assert score(1) > score(24 * 20)


def test_a_cut_and_retitled_copy_is_a_reprint_but_another_telling_is_not():
    wire = story("fire")
    cut = story("fire", 1, text=wire.text.rpartition(" The ")[0])
    assert originals([wire, cut, story("fire", 2)]) == [None, 0, None]


@pytest.mark.parametrize("batch_size", [1, 500])
@pytest.mark.parametrize("own_words", [0, 60])
def test_one_outlets_boilerplate_pulls_nothing_together(batch_size, own_words):
    notice = story("subscribe").text
    records = [story(f"event {number}", source="Paper", hours=number / 10) for number in range(30)]
    records = [replace(each, text=f"{' '.join(each.text.split()[:own_words])}\n{notice}") for each in records]
    assert len(set(clusters(records, batch_size))) >= 28


def test_daily_forecasts_do_not_become_one_event():
    chance = random.Random(1)
    skies = ["Sunny", "Cloudy", "Showers", "Windy", "Fog"]
    forecasts = [
        story(
            "weather",
            day * 10 + place,
            hours=day * 24,
            source="Weather Desk",
            title=f"{town.title()} weather: {(sky := chance.choice(skies))} today",
            text=f"{sky} in {town.title()} today, with a high of {chance.randint(10, 30)} and a low of"
            f" {chance.randint(0, 9)}. Winds will be light from the west. The outlook for tomorrow is similar.",
        )
        for day in range(30)
        for place, town in enumerate(rare_words("towns", 6))
    ]
    assert max(Counter(clusters(forecasts, 6)).values()) <= 30


def test_a_round_up_belongs_to_both_events_and_merges_neither():
    fire, vote = story("fire", 7), story("vote", 7)
    both = replace(
        fire,
        title=f"{fire.title}, {vote.title}",
        text=f"{fire.text[:300]}. {vote.text[:300]}. {fire.text[300:]} {vote.text[300:]}",
    )
    detector = Detector(shipped_scorer())
    *_, last = outcomes([*stories(["fire", "vote"], 5), both], 10, detector)
    [main], [second] = last.placements, last.secondary_placements
    assert {main.cluster, second.cluster} == {1, 2} and not last.merges
    assert detector.pool.get([main.cluster, second.cluster])["size"].tolist() == [6, 5]


@pytest.mark.parametrize(
    ("language", "first", "again", "other"),
    [
        (
            "ja",
            "北海道で震度6の地震、札幌市内で大規模な停電",
            "札幌市内で停電続く 北海道の震度6の地震で",
            "日銀が金利を据え置き、円相場は下落",
        ),
        ("th", "น้ำท่วมหนักที่เชียงใหม่ ประชาชนอพยพหลายพันคน", "เชียงใหม่น้ำท่วมหนัก สั่งอพยพประชาชน", "ทีมชาติไทยชนะฟุตบอลนัดชิงชนะเลิศ"),
        (
            "hi",
            "मुंबई में भारी बारिश से लोकल ट्रेनें रुकीं",
            "भारी बारिश के बाद मुंबई की लोकल ट्रेन सेवा ठप",
            "संसद ने नया शिक्षा विधेयक पारित किया",
        ),
        (
            "ru",
            "Пожар на складе в Самаре потушили спасатели",
            "Спасатели тушат пожары на складах Самары",
            "Центробанк сохранил ключевую ставку",
        ),
    ],
    ids=["ja", "th", "hi", "ru"],
)
def test_other_scripts_cluster(language, first, again, other):
    titles = enumerate([first, again, other])
    assert clusters([story("news", n, title=title, text="", language=language) for n, title in titles]) == [1, 1, 2]


def test_feed_items_with_little_in_common_stay_apart_whatever_the_scorer_says():
    items = [
        ("Mayor opens the new harbour bridge", "Traffic crossed the estuary on Monday, the city council said."),
        ("School meals face an audit", "Caterers overcharged parents, the mayor told the city council."),
    ]
    records = [story("news", number, title=title, text=text) for number, (title, text) in enumerate(items)]
    assert clusters(records, detector=Detector(lambda features: np.ones_like(features["youth"]))) == [1, 2]


def test_languages_stay_apart():
    assert clusters([story("fire", 0), story("fire", 1, language="de")]) == [1, 2]


def test_a_stored_centroid_has_a_fixed_layout():
    """If this fails, raise `format.FORMAT`."""
    assert np.dtype(CENTROID).itemsize == 2540


def test_the_everyday_words_of_a_language_without_a_word_list_count_for_nothing():
    told = articles(story(f"event {number}", language="xx") for number in range(200))
    [analysis], frequencies = analyse_in_batches(told), Frequencies()
    frequencies.count(analysis)
    words = np.array(analysis.words)[analysis.entry_word]
    weights, is_everyday = frequencies.weigh(analysis).event, np.isin(words, EVERYDAY)
    assert weights[is_everyday].max() < np.median(weights[~is_everyday]) / 4


def test_an_event_that_fills_the_news_is_still_found_by_its_common_terms(monkeypatch):
    monkeypatch.setattr(pool, "COMMON_STORIES", 3)
    assert clusters(stories(["fire", "vote"], 12), 4) == [1, 2] * 12


def test_a_notice_in_place_of_the_text_does_not_join_unrelated_stories():
    notice = "Subscribe today for unlimited digital access to our award-winning journalism. Cancel anytime."
    titles = ["Council votes on budget", "Storm closes the harbour", "Rovers win at home", "Museum gets new roof"]
    records = [story(title, title=title, text=notice) for title in titles] + stories(["fire", "vote"], 10)
    assert len(set(clusters(records)[:4])) == 4
