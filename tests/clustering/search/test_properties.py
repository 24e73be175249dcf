"""Random queries on a random archive, against a matcher that reads every story."""

import random
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from clustering.engine.text.words import term_of
from clustering.search import QueryError, find_clusters, matching_clusters, older_query_text, parse_query
from clustering.search.index import document_of, index_stories, remove_stories
from clustering.search.parser import MAX_NESTING, MAX_WORDS
from tests.clustering.search.indexed_stories import NOON, found, open_cluster, publish, search

pytestmark = pytest.mark.django_db

WORDS = ["dam", "dams", "wall", "the", "new", "news", "flooding", "flood"]
CHARACTERS = "東京都地"
LANGUAGES = ["en", "de", "fr", "zh"]
DAYS = [-400, -70, -20, -5, -1, 0, 1]
OUTLETS = ["Daily Post", "Post", "Star"]


def random_text(chance):
    runs = ["".join(chance.choices(CHARACTERS, k=chance.randint(1, 4))) for _ in range(2)]
    return " ".join(chance.sample(WORDS * 2 + runs, chance.randint(0, 7)))


def random_archive(chance):
    clusters = [open_cluster() for _ in range(12)]
    cluster_of = {}
    for _ in range(40):
        cluster = chance.choice(clusters)
        published = NOON + timedelta(days=chance.choice(DAYS))
        language, outlet = chance.choice(LANGUAGES), chance.choice(OUTLETS)
        cluster_of[publish(random_text(chance), random_text(chance), cluster, language, published, outlet)] = cluster.pk
    for story in chance.sample(list(cluster_of), 8):
        story.text = random_text(chance)
        story.save()
        index_stories([document_of(story)])
    for story in chance.sample(list(cluster_of), 4):
        del cluster_of[story]
        remove_stories([story.pk])
        story.delete()
    return cluster_of


def has_words(story, words):
    wanted, *fields = (
        " ".join(term_of(word, story.language) for word in text.split()) for text in (words, story.title, story.text)
    )
    return any(f" {wanted} " in f" {field} " for field in fields)


def random_condition(chance):
    words = " ".join(chance.choices(WORDS, k=chance.choice([1, 1, 2, 3])))
    characters = "".join(chance.choices(CHARACTERS, k=chance.randint(1, 2)))
    outlet, language = chance.choice(OUTLETS), chance.choice([*LANGUAGES, "it"])
    moment = NOON + timedelta(days=chance.choice(DAYS))
    conditions = [
        (f'"{words}"', lambda story: has_words(story, words)),
        (characters, lambda story: characters in f"{story.title} {story.text}"),
        (f'source:"{outlet}"', lambda story: outlet in story.outlet),
        (f"lang:{language}", lambda story: story.language == language),
        (f"before:{moment.isoformat()}", lambda story: story.published < moment),
        (f"after:{moment.isoformat()}", lambda story: story.published >= moment),
    ]
    return chance.choices(conditions, weights=[6, 2, 1, 1, 1, 1])[0]


def random_query(chance, depth=3):
    """A query's text, and a function that says whether a story should match it."""
    if depth == 0 or chance.random() < 0.25:
        return random_condition(chance)
    (left, matches_left), (right, matches_right) = random_query(chance, depth - 1), random_query(chance, depth - 1)
    return chance.choice(
        [
            (f"({left} {right})", lambda story: matches_left(story) and matches_right(story)),
            (f"({left} OR {right})", lambda story: matches_left(story) or matches_right(story)),
            (f"({left} NOT {right})", lambda story: matches_left(story) and not matches_right(story)),
            (f"-({left})", lambda story: not matches_left(story)),
        ]
    )


@pytest.mark.parametrize("seed", range(3))
def test_search_agrees_with_reading_every_story(seed):
    chance = random.Random(seed)
    cluster_of = random_archive(chance)
    for _ in range(100):
        text, matches = random_query(chance)
        expected = [story for story in cluster_of if matches(story)]
        assert found(text) == {story.pk for story in expected}, text
        assert all(0 < cluster.relevance <= 1 for cluster in search(text).clusters), text
        assert matching_clusters(parse_query(text), cluster_of.values()) == {cluster_of[s] for s in expected}, text


def test_following_oldest_reaches_every_match_once_though_many_share_a_time():
    chance = random.Random(0)
    random_archive(chance)
    for _ in range(20):
        text, _ = random_query(chance)
        page_text = text = f"{text} OR flood" if chance.random() < 0.3 else text
        pages = [search(text, limit=3)]
        while pages[-1].truncated:
            page_text = older_query_text(parse_query(page_text), pages[-1].oldest)
            assert page_text.count("before:") <= text.count("before:") + 1
            pages.append(search(page_text, limit=3))
        seen = [story_id for page in pages for cluster in page.clusters for story_id in cluster.story_ids]
        assert sorted(seen) == sorted(found(text)), text


SYNTAX = [
    *"\"'()-:*^\\%&|!“”« \x00\ud800",
    " AND ",
    " OR ",
    " NOT ",
    "source:",
    "lang:",
    "before:",
    "2025",
    "dam",
    "東",
]


def test_whatever_is_typed_either_runs_or_is_explained():
    for language in LANGUAGES:
        publish("Dam", language=language)

    @settings(max_examples=300)
    @given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=4), max_size=8).map("".join))
    def check(text):
        try:
            query = parse_query(text)
        except QueryError as error:
            assert str(error).encode().endswith(b".")
        else:
            assert find_clusters(query).story_count <= len(LANGUAGES)

    check()


def test_queries_at_the_limits_run():
    story = publish("Dams burst")
    for language in LANGUAGES:
        publish("Bridge", language=language)
    nested = "dams"
    for level in range(MAX_NESTING):
        nested = f'rain{level} OR burst dams -"dam holds" NOT ({nested})'
    assert found(nested) == {story.pk}
    assert found(" OR ".join(["dams", *(f"w{number}ed" for number in range(MAX_WORDS - 1))])) == {story.pk}
