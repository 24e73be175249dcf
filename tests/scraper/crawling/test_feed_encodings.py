import json

import pytest

from tests.loopback import item, rss

FERRY = "Паром вернулся"


def feed(declared, *titles):
    declaration = f'\n <?xml version="1.0" encoding="{declared}"?>' if declared else ""
    items = (item(title, f"/news/{number}") for number, title in enumerate(titles))
    return f"{declaration}<rss><channel>{''.join(items)}</channel></rss>"


def titles(stories):
    return [story.title for story in stories]


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "header"),
    [
        (FERRY, "cp1251", "windows-1251", ""),
        (FERRY, "koi8-r", "", "koi8-r"),
        (FERRY, "utf-8", "", ""),
        (FERRY, "utf-16", "UTF-16", ""),
        (FERRY, "koi8-r", "windows-1251", '"KOI8-R"'),
        ("朱镕基", "gb18030", "GB2312", ""),
        ("第①便", "cp932", "Shift_JIS", ""),
        ("港の工事", "iso2022_jp", "ISO-2022-JP", "utf-8"),
        ("똠방각하", "cp949", "", "ks_c_5601-1987"),
        ("ท่าเรือเปิดแล้ว…", "cp874", "windows-874", ""),
        ("ท่าเรือเปิดแล้ว", "cp874", "", "windows-874"),
        ("המעבורת חזרה", "iso8859-8", "ISO-8859-8-I", ""),
        ("Café’s “return”", "cp1252", "ISO-8859-1", ""),
        ("SANTÉ\xa0: un plan", "cp1252", "ISO-8859-1", ""),
        # A byte order mark beats any label.
        (FERRY, "utf-8-sig", "windows-1251", "koi8-r"),
        (FERRY, "utf-16", "UTF-8", "iso-8859-1"),
        # Labels that the bytes contradict.
        (FERRY, "cp1251", "windows-1251", "utf-8"),
        (FERRY, "cp1251", "windows-1251", "us-ascii"),
        (FERRY, "cp1251", "windows-1251", "iso-8859-1"),
        (FERRY, "utf-8", "no-such", "us-ascii"),
        (FERRY, "utf-8", "windows-1251", ""),
        ("Café", "utf-8", "", "iso-8859-1"),
        ("Café", "cp1252", "UTF-8", "utf-8"),
    ],
)
def test_a_feed_is_read_in_its_encoding(title, encoding, declared, header, poll):
    stories = poll(feed(declared, title).encode(encoding), f"text/xml; charset={header}" if header else "")

    assert titles(stories) == [title.replace("\xa0", " ")]


def test_utf_16_needs_no_byte_order_mark(poll):
    assert titles(poll(feed("UTF-16", FERRY).lstrip().encode("utf-16-be"))) == [FERRY]


@pytest.mark.parametrize("title", ["Mayor’s plan", "Café opens", FERRY])
@pytest.mark.parametrize("declared", ["utf-8", ""])
@pytest.mark.parametrize("bad", [b"\xe2\x80", b"\xff", b"\xe2\x80 \xe2\x80 \xe2\x80"])
def test_bad_bytes_spoil_no_other_item(title, declared, bad, poll):
    stories = poll(feed(declared, title, "Cut BAD").encode().replace(b"BAD", bad))

    assert (len(stories), stories[0].title) == (2, title)


def test_items_in_utf_8_and_in_latin_1_can_share_a_feed(poll):
    body = feed("utf-8", "Mayor’s plan", "BAD").encode().replace(b"BAD", "Crème brûlée".encode("latin-1"))

    assert titles(poll(body)) == ["Mayor’s plan", "Crème brûlée"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_json_feed_is_decoded_like_any_other(encoding, poll):
    document = json.dumps({"items": [{"title": FERRY}, {"title": "Cut…"}]}, ensure_ascii=False)

    assert titles(poll(document.encode(encoding).replace("…".encode(), b"\xe2\x80")))[0] == FERRY


@pytest.mark.parametrize(
    "title", ["SANTÉ\xa0: un plan", "Viel Spaß\xa0!", "IRMÃ\xa0: novo", "“AMANHÃ”", "NESCAFÉ®", "CAFÉ’S", "VÝŠE", "3×½"]
)
def test_right_text_is_not_repaired(title, poll):
    assert titles(poll(feed("utf-8", title))) == [title.replace("\xa0", " ")]


@pytest.mark.parametrize("title", ["Kältewelle", "Mayor’s “plan”", FERRY])
def test_text_that_the_site_encoded_twice_is_repaired(title, poll):
    assert titles(poll(feed("utf-8", title.encode().decode("sloppy-windows-1252")))) == [title]


@pytest.mark.parametrize(
    ("title", "garble"),
    [
        (FERRY, lambda text: text.encode("cp1251")),
        (FERRY, lambda text: text.encode("ascii", "replace")),
        (FERRY, lambda text: text.encode().decode("cp1251").encode()),
        (FERRY, lambda text: text.encode("cp1251").decode("koi8-r").encode()),
        ("Erdoğan visits", lambda text: text.encode().decode("cp1252").encode()),
        ("Mayor’s plan — it’s over", lambda text: text.encode().replace("—".encode(), b"\xe2\x80")),
    ],
)
def test_a_garbled_fetch_overwrites_nothing_and_a_real_edit_still_does(title, garble, poll):
    document = rss(item(title, "/news/1", description=title))
    poll(document)

    [story] = poll(garble(document), "text/xml; charset=utf-8")
    assert (story.title, story.text) == (title, title)
    assert titles(poll(document.replace(title, f"{title} снова"))) == [f"{title} снова"]


@pytest.mark.parametrize("declared", ["utf-8", "koi8-r"])
def test_a_title_that_was_stored_garbled_is_mended_by_a_good_fetch(declared, poll):
    assert titles(poll(feed(declared, FERRY).encode("cp1251"))) != [FERRY]

    assert titles(poll(feed("utf-8", FERRY))) == [FERRY]


@pytest.mark.parametrize(
    ("before", "after"), [("Café opens", "Cafe opens"), ("Mayor’s plan", "Mayor's plan"), (FERRY, "Паром задержан")]
)
def test_a_change_of_accents_or_words_is_an_edit(before, after, poll):
    poll(feed("utf-8", before))

    assert titles(poll(feed("utf-8", after))) == [after]
