import pytest

from clustering.engine.detection.centroids import from_stories
from clustering.engine.text.analysis import Analyser, Article
from clustering.engine.text.frequencies import Frequencies
from clustering.engine.topics.naming import ClusterText, name_topic
from clustering.engine.topics.place_and_subject_terms import place_term
from clustering.engine.topics.records import from_clusters, subjects_of


def topic_from(text, language="en"):
    analysis = Analyser().analyse([Article(1, "", text, "", language, 0)])
    return from_clusters(from_stories(analysis, Frequencies().weigh(analysis)), [language])


@pytest.mark.parametrize(
    ("text", "language", "countries"),
    [
        ("A market reopens in Kandahar.", "en", {"AF"}),
        ("Two Peruvian climbers return.", "en", {"PE"}),
        ("Rain falls across South Sudan.", "en", {"SS"}),
        ("Envoys from Nigeria land in Addis Ababa.", "en", {"NG", "ET"}),
        ("Der Regen in Äthiopien bleibt aus.", "de", {"ET"}),
        ("The Police have a nice mobile reading room.", "en", set()),
    ],
)
def test_cities_peoples_and_provinces_stand_for_their_countries(text, language, countries):
    assert set(topic_from(text, language)["countries"][0].tolist()) - {0} == set(map(place_term, countries))


def test_a_city_of_the_united_states_stands_for_its_state_too():
    assert topic_from("A bridge closes in Milwaukee.")["states"][0, 0] == place_term("US-WI")


@pytest.mark.parametrize(
    ("text", "subject"),
    [("Aftershocks follow the earthquake.", "disaster"), ("The coach wins a medal.", "sport"), ("Hello.", "other")],
)
def test_words_suggest_a_subject(text, subject):
    assert subjects_of(topic_from(text)) == [subject]


def test_a_name_is_made_of_whole_phrases_that_clusters_share():
    clusters = [
        ClusterText("Inquiry questions Mayor Ada Quill", "The ferry was late.", ["Quill", "inquiry", "ferry"]),
        ClusterText("Ferries stop as Ada Quill resigns", "An inquiry goes on.", ["Quill", "resigns", "inquiry"]),
    ]
    assert name_topic(clusters) == "Ada Quill, inquiry"


def test_clusters_that_share_no_phrase_are_named_by_the_first_headline():
    assert name_topic([ClusterText("Dam opens", "", ["dam"]), ClusterText("River rises", "", ["river"])]) == "Dam opens"
    assert (
        name_topic([ClusterText(each, "", ["地震", "東京"]) for each in ("東京で地震", "地震の被害")]) == "東京で地震"
    )
