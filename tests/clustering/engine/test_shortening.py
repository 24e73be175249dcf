import pytest

from clustering.engine.summaries.headlines import present
from clustering.engine.text.shortening import shorten


@pytest.mark.parametrize(
    ("text", "shortened"),
    [
        ("The ferry sails at noon.", "The ferry sails at noon."),
        ("The ferry sails again at noon. The crews have voted.", "The ferry sails again at noon…"),
        ("Talks end. The ferry sails again tomorrow at noon.", "Talks end. The ferry sails again…"),
        ("港" * 50, "港" * 35 + "…"),
    ],
)
def test_text_is_cut_at_a_near_sentence_or_else_at_a_word(text, shortened):
    assert shorten(text, 36) == shortened


def test_a_long_headline_is_cut_like_any_other_text():
    title = "Ferries stay in port, " * 20
    assert present(title, "", "").headline == shorten(title, 200) == title[:196] + "…"


def test_a_long_headline_is_not_cut_at_an_abbreviation():
    title = "Ferries stay in port, " * 7 + "say U.S. crews " + "and more crews " * 5
    assert present(title, "", "").headline.endswith("say U.S. crews and more crews and more crews…")
