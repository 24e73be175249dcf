"""Which language a text is in, and how common each word of a language is."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

lazy import wordfreq
lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier

# A word's rarity is -100 * log10 of its frequency, so 300 means one word in a thousand.
RAREST = 650
_SAMPLE_LENGTH = 400
# The identifier tells Nynorsk from other Norwegian, but stories store one code for both.
_STORED_CODES = {"nn": "no"}
_WORD_LIST_NAMES = {"no": "nb", "hr": "sh", "bs": "sh", "sr": "sh", "tl": "fil"}
# A headline alone is often mistaken, so a language that is usual here wins unless another is this much likelier.
_USUAL_LANGUAGE_MARGIN = 20.0
# Languages without a two-letter code are mostly creoles and dialects, which short texts of their neighbours resemble.
_DIALECT_PENALTY = 30.0


def identify_languages(texts: Sequence[str], known: Sequence[str]) -> list[str]:
    """The language of each text. When in doubt, the commonest among these texts and the `known` languages wins."""
    options = [_plausible_languages(text[:_SAMPLE_LENGTH]) for text in texts]
    votes = Counter([*filter(None, known), *(plausible[0] for plausible in options if plausible)])
    return [max(plausible or votes or [""], key=votes.__getitem__) for plausible in options]


def _plausible_languages(sample: str) -> list[str]:
    if not any(map(str.isalpha, sample)):
        return []
    scores = {
        code: score - _DIALECT_PENALTY * (len(code) > 2) for code, score in _identifier().rank(sample) if code != "zxx"
    }
    ranking = sorted(scores, key=scores.__getitem__, reverse=True)
    return [
        _STORED_CODES.get(code, code) for code in ranking if scores[code] >= scores[ranking[0]] - _USUAL_LANGUAGE_MARGIN
    ]


@cache
def _identifier() -> Any:
    """Loaded only when needed: it takes a second and 70 MB, and most sources state their language."""
    return LanguageIdentifier.from_model_file(MODEL_FILE)


def unload_identifier() -> None:
    _identifier.cache_clear()


@cache
def word_rarities(language: str) -> dict[str, int]:
    """The rarity of the commoner lower-case words in general use. Empty for a language without a list."""
    name = _WORD_LIST_NAMES.get(language, language)
    frequencies = wordfreq.get_frequency_dict(name, "small") if name in wordfreq.available_languages("small") else {}
    rarities = {frequency: round(-100 * math.log10(frequency)) for frequency in set(frequencies.values())}
    return {word: rarities[frequency] for word, frequency in frequencies.items()}
