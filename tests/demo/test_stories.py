import json
from collections import Counter

import pytest

from demo.stories import PROFILE_QUERY, load_stories, print_labelled_stories

STORIES = load_stories()


def matching_events(last_wave):
    phrase = PROFILE_QUERY.strip('"')
    return {s.event for s in STORIES if s.event and s.wave <= last_wave and phrase in s.text}


def test_only_reprints_share_a_text():
    originals = [story for story in STORIES if not story.reprint_of]
    assert len({story.text for story in originals}) == len(originals)


def test_a_reprint_follows_its_original_in_another_outlet():
    by_id = {story.id: story for story in STORIES}
    reprints = [story for story in STORIES if story.reprint_of]
    assert reprints
    for reprint in reprints:
        original = by_id[reprint.reprint_of]
        assert reprint.text == original.text
        assert reprint.outlet != original.outlet
        assert reprint.age < original.age


def test_a_round_up_covers_events_that_exist():
    [round_up] = [story for story in STORIES if story.covers]
    assert round_up.event is None
    assert set(round_up.covers) <= {story.event for story in STORIES}


def test_the_first_wave_overfills_a_profile_of_ten():
    assert len(matching_events(1)) == 12


@pytest.mark.parametrize("wave", [2, 3])
def test_a_later_wave_brings_the_profile_new_events_and_more_on_old_ones(wave):
    sizes = Counter(story.event for story in STORIES if story.wave == wave)
    earlier = matching_events(wave - 1)
    new = matching_events(wave) - earlier
    assert len(new) == 2
    assert all(sizes[event] >= 6 for event in new)
    assert len(earlier & sizes.keys()) >= 2


def test_stories_print_as_labelled_lines_in_order_of_publication(capsys):
    print_labelled_stories()
    records = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert len({record["id"] for record in records}) == len(STORIES)
    assert records == sorted(records, key=lambda record: record["published"])
    labels = {(record["event"], record["storyline"]) for record in records}
    assert {("ferry-deal", "ferry-strike"), ("cannery-fire", "cannery-fire")} <= labels
