"""Language codes, as stories and sources store them.

Readers pass on the tag that a document states, because its region helps to read dates. The tag is reduced to a code
when the story is stored, so that clustering, search and filters can compare codes as they are.
"""

import re

LANGUAGE_TAG = re.compile(r"\s*([A-Za-z]{2,3})(?![A-Za-z])")
TWO_LETTER_CODES = {
    "ara": "ar", "ces": "cs", "chi": "zh", "cze": "cs", "dan": "da", "deu": "de", "dut": "nl", "ell": "el", "eng": "en",
    "fas": "fa", "fin": "fi", "fra": "fr", "fre": "fr", "ger": "de", "gre": "el", "heb": "he", "hin": "hi", "hun": "hu",
    "ind": "id", "ita": "it", "jpn": "ja", "kor": "ko", "nld": "nl", "nor": "no", "per": "fa", "pol": "pl", "por": "pt",
    "ron": "ro", "rum": "ro", "rus": "ru", "spa": "es", "swe": "sv", "tha": "th", "tur": "tr", "ukr": "uk", "vie": "vi",
    "zho": "zh",
}  # fmt: skip
# Both written forms of Norwegian count as one language. Some sites still use the former codes of Hebrew and Indonesian.
ALIASES = {"nb": "no", "nn": "no", "iw": "he", "in": "id"}
# The standard codes for "several", "undetermined" and "no language", and what data frames write for a missing value.
NO_LANGUAGE = frozenset({"mul", "und", "zxx", "nan"})


def language_code(tag: str) -> str:
    """Reduce a tag such as `en-GB`, `pt_BR` or `deu` to its language; anything else gives an empty string."""
    match = LANGUAGE_TAG.match(tag)
    code = match[1].lower() if match else ""
    return "" if code in NO_LANGUAGE else TWO_LETTER_CODES.get(code) or ALIASES.get(code, code)


def first_language_code(*tags: str) -> str:
    """The code of the first tag that names a language."""
    return next(filter(None, map(language_code, tags)), "")
