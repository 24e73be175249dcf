from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from clustering.search import QueryError, parse_query
from clustering.search.parser import MAX_CHARACTERS, MAX_NESTING, MAX_WORDS
from clustering.search.query import And, Before, Not, Or, Phrase


def test_not_binds_before_and_and_and_before_or():
    dam, wall, flood, drill = (Phrase((word,)) for word in ("dam", "wall", "flood", "drill"))
    assert parse_query("dam wall OR flood NOT drill").root == Or((And((dam, wall)), And((flood, Not(drill)))))


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("dam AND wall", "dam wall"),
        ("dam - wall", "dam wall"),
        ("dam AND NOT wall", "dam -wall"),
        ("NOT NOT dam", "dam"),
        ("-(dam OR wall)", "NOT (dam OR wall)"),
        ("((dam))(wall)", "dam wall"),
        ("dam-wall", '"dam wall"'),
        ("“dam wall”", '"dam wall"'),
        ("„dam wall“", '"dam wall"'),
        ("« dam wall »", '"dam wall"'),
        ("「東京」の地震", '"東京" の地震'),
        ("“dam wall", "dam wall"),
        ('"dam wall", flood', '"dam wall" flood'),
        ('"dam wall""flood"', '"dam wall" flood'),
        ('+"dam wall"', '"dam wall"'),
        ('"dam (OR) -wall source:x"', "dam-OR-wall-source-x"),
        ("'dam' ‘wall’", "dam wall"),
        (" dam\u00a0wall\n\tflood\u3000", "dam wall flood"),
        ("dam\x00", "dam"),
        ("title:dam", '"title dam"'),
        ("Before: the dam", "Before the dam"),
        ("after:2025", "after:2025-01-01"),
        ("before:2025/3/4", "before:2025-03-04T00:00Z"),
        ("dam after:2025-03-04, wall", "dam after:2025-03-04 wall"),
        ('before:"2025-03-04 10:00+01:00"', "before:2025-03-04T09:00:00Z"),
    ],
)
def test_two_ways_to_write_a_query_mean_the_same(typed, meaning):
    assert parse_query(typed).root == parse_query(meaning).root


def test_a_date_is_read_in_the_given_time_zone():
    assert parse_query("before:2025-03-04", ZoneInfo("Asia/Tokyo")).root == Before(datetime(2025, 3, 3, 15, tzinfo=UTC))


@pytest.mark.parametrize(
    ("typed", "explanation"),
    [
        ("", "nothing to search for"),
        ("?! 🙂", "nothing to search for"),
        ('"dam wall', "has no partner"),
        ('dam wall"', "has no partner"),
        ('source:"Daily Post', "has no partner"),
        ("(dam OR wall", "never closed"),
        ("dam) wall", "no opening one"),
        ("dam ()", "brackets is empty"),
        ("dam OR", "OR needs a word after it"),
        ("dam AND OR wall", "AND needs a word after it"),
        ("(dam NOT)", "NOT needs a word after it"),
        ("AND dam", "AND needs a word before it"),
        ("source: post", "straight after the colon"),
        ("lang:elvish", "as in lang:en"),
        ("before:yesterday", "as in before:2025-03-04"),
        ("after:03/04/2025", "year, month and day"),
        ("after:2025-02-30", "not a date"),
        ("a" * (MAX_CHARACTERS + 1), "Shorten it to 2,000"),
        ("a " * (MAX_WORDS + 1), "Shorten it to 200"),
        ("(" * (MAX_NESTING + 1) + "a" + ")" * (MAX_NESTING + 1), "more than 10 deep"),
    ],
    ids=lambda value: value[:30],
)
def test_a_malformed_query_is_explained(typed, explanation):
    with pytest.raises(QueryError, match=explanation):
        parse_query(typed)
