import html

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.parsing.plain_text import plain_text, plain_title


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('<a href="/kites">Kite festival</a>', "Kite festival"),
        ("<b>Update:</b> road is open", "Update: road is open"),
        ("Why the &lt;dialog&gt; element matters", "Why the <dialog> element matters"),
        ("Why the <dialog> element matters", "Why the <dialog> element matters"),
        ("<em>Stop</em> using <script> like this", "Stop using <script> like this"),
        ("Rainfall < 5 mm, wind > 9 knots", "Rainfall < 5 mm, wind > 9 knots"),
        ("<b>Cut to length", "Cut to length"),
        ("Why <b> is back", "Why <b> is back"),
        ("When a<b holds", "When a<b holds"),
        ("When x<y and y=3 holds", "When x<y and y=3 holds"),
        ("<i>If</i> a<b and c=d then e>f", "If a<b and c=d then e>f"),
        ('<img alt src=a.png>Cut <a class href="/pi', "Cut"),
        ("<속보> 다리 폐쇄", "<속보> 다리 폐쇄"),
        ("Write to <desk@example.com>", "Write to <desk@example.com>"),
        ("R&D at ?a=1&copy=2 &mdash; Caf&#233;", "R&D at ?a=1&copy=2 — Café"),
        ("Two<br>lines\n\tand&nbsp;more\x00", "Two lines and more"),
        ('<img src="x.png" onerror="go()">Storm', "Storm"),
    ],
)
def test_titles_lose_markup_and_keep_what_was_typed(markup, expected):
    assert plain_title(markup) == expected


def test_paragraphs_are_split_by_blank_lines():
    markup = "<p>One <i>word</i>.<p>Two.</p><script>x()</script><ul><li>A<li>B</ul><table><tr><td>1<td>2</table>"
    assert plain_text(markup) == "One word.\n\nTwo.\n\nA\n\nB\n\n1 2"


def test_text_without_markup_keeps_its_paragraphs():
    assert plain_text("One\nline.\r\n\r\nTwo.") == "One line.\n\nTwo."


def test_text_after_a_stray_closing_body_tag_is_kept():
    assert plain_text("<p>One.</p></body></html><p>Two.</p>") == "One.\n\nTwo."


@given(st.text("ab <>&;/#\"'é1"))
def test_escaped_text_comes_back_unchanged(text):
    assert plain_title(f"<p>{html.escape(text)}</p>") == " ".join(text.split())


@given(st.lists(st.sampled_from(["<p>", "</b>", "<", "&#0;", "&#xD800;", "\x00", "\ud800", "<!--", "x"])).map("".join))
def test_any_markup_gives_text_that_a_database_accepts(markup):
    assert b"\x00" not in plain_text(markup).encode()
