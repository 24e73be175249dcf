"""Language codes, as stories and sources store them."""

import re

LANGUAGE_TAG = re.compile(r"\s*([A-Za-z]{2,3})(?![A-Za-z])")
TWO_LETTER_CODES = {
    "ara": "ar", "ces": "cs", "chi": "zh", "cze": "cs", "dan": "da", "deu": "de", "dut": "nl", "ell": "el", "eng": "en",
    "fas": "fa", "fin": "fi", "fra": "fr", "fre": "fr", "ger": "de", "gre": "el", "heb": "he", "hin": "hi", "hun": "hu",
    "ind": "id", "ita": "it", "jpn": "ja", "kor": "ko", "nld": "nl", "nor": "no", "per": "fa", "pol": "pl", "por": "pt",
    "ron": "ro", "rum": "ro", "rus": "ru", "spa": "es", "swe": "sv", "tha": "th", "tur": "tr", "ukr": "uk", "vie": "vi",
    "zho": "zh", "und": "", "nan": "",
}  # fmt: skip


def language_code(tag: str) -> str:
    """Reduce a tag such as `en-GB`, `pt_BR` or `deu` to its language; anything else gives an empty string."""
    match = LANGUAGE_TAG.match(tag)
    code = match[1].lower() if match else ""
    return TWO_LETTER_CODES.get(code, code)
