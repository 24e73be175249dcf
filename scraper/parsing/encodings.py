"""Decodes feeds, sitemaps and OPML files, and recognises text that was decoded wrongly before it reached us."""

import contextlib
import re

import ftfy.badness  # It also adds the codec "sloppy-windows-1252", which like a browser maps all 256 bytes.
from w3lib.encoding import html_body_declared_encoding, http_content_type_encoding

from scraper.parsing.html import decode_page

# Servers and templates put these labels on anything, so any other label is more likely to be meant.
DEFAULT_ENCODINGS = ("utf-8", "cp1252")
LEGACY_ENCODINGS = (
    *(f"cp125{number}" for number in range(9)),
    *("iso8859-2", "iso8859-5", "iso8859-7", "koi8-r", "cp874", "cp932", "euc_jp", "cp949", "gb18030", "big5hkscs"),
)
# The end of a word such as "SANTÉ :" or "Spaß“" is right in Windows-1252, and by chance valid UTF-8 too.
WORD_END = re.compile("(?:[A-Z][Ã-Ý]|[a-z]ß)[\xa0…’“”«»®™–—]")
WORD_END_BYTES = re.compile(WORD_END.pattern.encode("cp1252"))
# What is left of a dash, a quotation mark or an ellipsis when a summary is cut by bytes.
CUT_PUNCTUATION = re.compile(rb"\xe2\x80(?![\x80-\xbf])")
NOT_ASCII = re.compile(r"[^\x00-\x7f]")
SAMPLE_CHARACTERS = 200
UNSEEN = re.compile(r"[\s\x80-\x9f\xad]+")
WINDOWS_PUNCTUATION = re.compile("[\x80-\x9f]+")


def decode_document(body: bytes, content_type: str = "") -> str:
    """Decodes as for a page, but chooses the label first. Nobody sees these files, so wrong labels go unnoticed."""
    body = body.lstrip()
    labels = [label for label in (http_content_type_encoding(content_type), html_body_declared_encoding(body)) if label]
    meant = [label for label in labels if label not in DEFAULT_ENCODINGS]
    if _is_utf8(body, is_labelled_so=not meant and ("utf-8" in labels or not labels)):
        return decode_page(body, "charset=utf-8")
    return decode_page(body, f"charset={(meant or ['cp1252'])[0]}" if labels else "")


def _is_utf8(body: bytes, is_labelled_so: bool) -> bool:
    """Weighs whole characters against broken ones, so that a bad byte garbles no others. A label breaks a tie."""
    text = (body if is_labelled_so else WORD_END_BYTES.sub(b"", body)).decode(errors="replace")
    broken = text.count("\ufffd") - body.count("\ufffd".encode()) - len(CUT_PUNCTUATION.findall(body))
    whole = len(text) - len(text.encode("ascii", "ignore")) - broken
    return whole + is_labelled_so > broken


def repair_mojibake(text: str) -> str:
    """Repairs text that was encoded as UTF-8 twice, and Windows punctuation that was read as Latin-1."""
    if text.isascii():
        return text
    with contextlib.suppress(UnicodeError):
        repaired = text.encode("sloppy-windows-1252").decode()
        if "\ufffd" not in text and ftfy.badness.is_bad(WORD_END.sub("", text)):
            return repaired
    return WINDOWS_PUNCTUATION.sub(lambda run: run[0].encode("latin-1").decode("cp1252", "ignore"), text)


def is_garbled(text: str, original: str) -> bool:
    """Whether `text` has lost characters that `original` has, or is `original` read in the wrong encoding."""
    if text.count("\ufffd") > original.count("\ufffd"):
        return True
    if not (first := NOT_ASCII.search(original)):
        return False
    # ASCII reads the same in all these encodings, so any difference shows from the first other character on.
    sample = original[first.start() :][:SAMPLE_CHARACTERS]
    found = _visible(text[first.start() :][: 4 * SAMPLE_CHARACTERS])
    if found.startswith(_visible(sample)):
        return False
    written = {sample.encode(encoding, "replace") for encoding in ("ascii", "latin-1", *LEGACY_ENCODINGS)}
    misread = [decode_page(body, "charset=cp1252") for body in written]
    misread += [decode_page(sample.encode(), f"charset={encoding}") for encoding in LEGACY_ENCODINGS]
    # Between two legacy encodings each text is a misreading of the other, so a browser's guess says which is right.
    guessed = [body for body in written if decode_page(body, "") == sample]
    misread += [decode_page(body, f"charset={encoding}") for body in guessed for encoding in LEGACY_ENCODINGS]
    return found.startswith(tuple(filter(None, map(_visible, misread))))


def _visible(text: str) -> str:
    """Reading a feed drops or changes the spaces and control characters that a wrong encoding gives."""
    return UNSEEN.sub("", text)
