"""Check a stated language against the text. Many sites keep their software's default tag, whatever they write in."""

import re
from functools import cache
from typing import Any

lazy import wordfreq
lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

from scraper.parsing.languages import language_code

SAMPLE_LENGTH = 1000
FEWEST_BYTES = 30
# A text passes at once if this share of its words are common in the stated language.
USUAL_SHARE = 0.85
USUAL_SHARE_WITH_NAMES = 0.65
# The stated language stands unless another is this much likelier, as a natural logarithm.
PLAIN_MARGIN = 40.0
SMALL_WORDS_SHARE = 0.15
# A small word, such as "the", is at least this share of all the words written in its language.
SMALL_WORD_FREQUENCY = 0.001
# Texts in one of these are often taken for another, so a tag that names one is believed among them.
CLOSE_LANGUAGES = [
    {"bs", "hr", "sr"}, {"id", "ms", "jv"}, {"no", "da"}, {"zh", "yue", "wuu"}, {"ar", "ary", "arz"}, {"xh", "zu"},
]  # fmt: skip
SCRIPTS = {
    "zh": re.compile("[\u4e00-\u9fff]{4}"),
    "ja": re.compile("[\u3040-\u30ff]"),
    "ko": re.compile("[\uac00-\ud7a3]"),
    "th": re.compile("[\u0e01-\u0e2e]"),
}
WORD = re.compile(r"(?:[^\W\d_]|[\u0900-\u0dff])+")


def checked_tag(tag: str, text: str) -> str:
    """The tag, or the code of the text's language if that is plainly another."""
    stated, sample = language_code(tag), text[:SAMPLE_LENGTH]
    if not stated or len(sample.encode()) < FEWEST_BYTES or _looks_usual(stated, sample):
        return tag
    scores: dict[str, float] = {}
    for code, score in _identifier().rank(sample):
        scores.setdefault(language_code(code), score)
    # Languages without a two-letter code are mostly creoles and dialects, which texts of their neighbours resemble.
    best = next(code for code in scores if len(code) == 2)
    if stated not in scores or any({stated, best} <= group for group in CLOSE_LANGUAGES):
        return tag
    # Foreign names and terms can sway the identifier, but the small words between them show the language.
    if _small_words(stated, sample) >= max(SMALL_WORDS_SHARE, _small_words(best, sample)):
        return tag
    return best if scores[best] - scores[stated] > PLAIN_MARGIN else tag


def _looks_usual(language: str, sample: str) -> bool:
    """A quick test that most texts pass, which spares them the identifier's time and memory."""
    if language in SCRIPTS:
        return SCRIPTS[language].search(sample) is not None
    known = _common_words(language)
    words = WORD.findall(sample)
    # Names are of no language, so capitalised words count only in a headline that has little else.
    plain = [word for word in words if not word[0].isupper()]
    words, share = (plain, USUAL_SHARE) if len(plain) * 3 > len(words) else (words, USUAL_SHARE_WITH_NAMES)
    return sum(word.casefold() in known for word in words) >= share * len(words)


def _small_words(language: str, sample: str) -> float:
    """The share of the sample's words that are among the language's very commonest."""
    known, words = _common_words(language), WORD.findall(sample.casefold())
    return sum(known.get(word, 0) >= SMALL_WORD_FREQUENCY for word in words) / max(len(words), 1)


@cache
def _common_words(language: str) -> dict[str, float]:
    has_list = language in wordfreq.available_languages("small")
    return wordfreq.get_frequency_dict(language, "small") if has_list else {}


@cache
def _identifier() -> Any:
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def unload_identifier() -> None:
    """Gives back its 70 MB. Loading it again takes a second."""
    _identifier.cache_clear()
