from hypothesis import given
from hypothesis import strategies as st

from clustering.search import highlight, parse_query, snippet
from clustering.search.passages import SNIPPET_LENGTH

FILLER = "Officials met again on other business. " * 20


def shown(show, query, text, language="en"):
    return "".join(f"[{piece}]" if marked else piece for piece, marked in show(parse_query(query), text, language))


def test_a_title_is_marked_where_it_matches():
    assert shown(highlight, "dam flood", "<b>Dams</b> & flooding") == "<b>[Dams]</b> & [flooding]"
    assert shown(highlight, "U.S. mayor", "U.S. mayor’s plan.") == "[U.S.] [mayor’s] plan."
    assert shown(highlight, "地震", "東京で地震、土地も", "ja") == "東京で[地震]、土地も"


def test_only_the_matching_part_of_joined_words_is_marked():
    assert shown(highlight, "élection", "L’élection", "fr") == "L’[élection]"
    assert shown(highlight, "dam", "Flood,dam.wall_x") == "Flood,[dam].wall_x"


def test_a_phrase_is_marked_only_where_it_is_whole():
    assert shown(highlight, '"dam wall" wall', "Dam: the dam wall") == "Dam: the [dam wall]"


def test_excluded_words_and_filters_are_not_marked():
    assert shown(highlight, "dam OR -wall source:post", "Post: dam wall") == "Post: [dam] wall"


def test_the_snippet_is_the_passage_with_the_most_of_the_query():
    passage = shown(snippet, "dam flood", f"A dam. {FILLER}Then the dam\nflooded the town. {FILLER}")
    assert passage.startswith("… Then the [dam] [flooded] the town.")
    assert passage.endswith(" …")


def test_a_phrase_is_shown_wherever_it_stands():
    for words_before in range(130):
        text = "wall to dam " + "more " * words_before + "the dam wall broke " + FILLER
        assert "the [dam wall] broke" in shown(snippet, '"dam wall"', text)


def test_the_snippet_is_the_opening_when_the_text_does_not_match():
    assert shown(snippet, "dam", FILLER).startswith("Officials met")
    assert snippet(parse_query("dam"), "", "en") == []


def test_a_snippet_of_text_without_spaces_is_short_too():
    passage = shown(snippet, "地震", "今天天气很好" * 200 + "发生地震" + "今天天气很好" * 200, "zh")
    assert "[地震]" in passage
    assert len(passage) < SNIPPET_LENGTH + 10


@given(st.lists(st.sampled_from(["dam", "wall", " ", "\n", "-", ".", "地震"]) | st.text(), max_size=200).map("".join))
def test_pieces_are_the_text_itself(text):
    query = parse_query('dam OR "dam wall" OR 地震')
    assert "".join(piece for piece, _ in highlight(query, text, "en")) == text
    assert "".join(piece for piece, _ in snippet(query, text, "en")).strip("… ") in " ".join(text.split())
