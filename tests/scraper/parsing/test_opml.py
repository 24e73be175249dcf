import pytest
from hypothesis import given
from hypothesis import strategies as st

from scraper.parsing.items import ReadError
from scraper.parsing.opml import Subscription, read_opml, write_opml

OPML = """<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><body><outline text="All"><outline title="Arts &amp; books">
<outline text="Café" xmlUrl="https://a.example/feed?x=1&amp;y=2"/>
<outline text="Again" xmlUrl="https://a.example/feed?x=1&amp;y=2"/>
</outline></outline>
<outline text="Loose" xmlUrl="http://b.example/rss" category="/News/Local" language="de-AT"/>
</body></opml>"""
EXPECTED = [
    Subscription("https://a.example/feed?x=1&y=2", "Café", "Arts & books"),
    Subscription("http://b.example/rss", "Loose", "Local", "de"),
]


@pytest.mark.parametrize(
    "body",
    [
        OPML.encode(),
        ("\ufeff\n" + OPML).replace("\n", "\r\n").encode(),
        OPML.encode("utf-16"),
        OPML.replace("UTF-8", "ISO-8859-1").encode("latin-1"),
        OPML.replace("&amp;", "&").replace("é", "&eacute;").encode(),
        OPML.replace("xmlUrl", "xmlurl").replace("http://", " feed://").encode(),
        OPML.replace('"Café"', '"Café" description=""Fine" <a href="/x">news</a>."').encode(),
        OPML.replace("UTF-8", "ISO-8859-1").encode(),
        OPML.replace('"/>', '" hideCount=0/>').encode(),
        OPML.replace('"http://b.example/rss"', "http://b.example/rss").replace('"Café"', "Café").encode(),
        OPML.replace('"https://a.example/feed?x=1&amp;y=2"', "https://a.example/feed?x=1&y=2").encode(),
        OPML.replace('"Loose" ', '"Loose"isOpen text="Twice" ').encode(),
    ],
    ids=range(12),
)
def test_a_list_reads_the_same_however_it_was_saved(body):
    assert read_opml(body) == EXPECTED


@pytest.mark.parametrize(("text", "cause"), [("<html></html>", "not an OPML file"), (OPML[:-30], "broken at line 6")])
def test_other_files_are_refused_with_the_cause(text, cause):
    with pytest.raises(ReadError, match=cause):
        read_opml(text.encode())


def test_no_local_file_is_read(tmp_path):
    definitions = tmp_path / "entities.dtd"
    definitions.write_text('<!ENTITY leak "private">')
    body = '<opml><outline text="&leak;" xmlUrl="https://a.example/"/></opml>'
    assert read_opml(f'<!DOCTYPE opml SYSTEM "{definitions.as_uri()}">{body}'.encode())[0].name == "&leak;"
    with pytest.raises(ReadError, match="declares entities"):
        read_opml(f'<!DOCTYPE opml [<!ENTITY leak SYSTEM "{definitions.as_uri()}">]>{body}'.encode())


NAMES = st.text("ab<>/&;\"'é", max_size=12)


@given(st.lists(st.tuples(NAMES, NAMES)))
def test_what_is_written_is_read_back(names):
    subscriptions = [Subscription(f"https://a.example/?a&b={n}", *pair) for n, pair in enumerate(names)]
    assert set(read_opml(write_opml(subscriptions))) == set(subscriptions)
