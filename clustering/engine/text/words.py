"""Text to words, and words to terms. Clustering and search both use this, so they agree on what a word is.

A word is as written. A term is what is compared: lower case, stemmed, without accents.
"""

import threading
import unicodedata

import regex
import Stemmer

# Longer runs are addresses or noise, and would make stemming slow.
LONGEST_WORD = 40
# Only this many characters of a story are clustered and searched, which is about 16,000 words.
LONGEST_TEXT = 100_000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
_UNSPACED_BASE = rf"[[{_UNSPACED}]&&[\p{{L}}\p{{Nl}}]]"
UNSPACED_LETTER = rf"{_UNSPACED_BASE}\p{{M}}*"
_LETTER = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
_RUN = regex.compile(
    rf"((?:{UNSPACED_LETTER})+)"
    r"|((?:[A-Za-z]\.){2,}|[A-Za-z]\.[A-Za-z]\b"  # U.S.
    r"|\d+(?:[.,]\d+)+"  # 1,500 and 6.8
    rf"|{_LETTER}[{_LETTER}\p{{M}}]*)(?:['’](?i:s|t|d|m|re|ve|ll)\b)?",
    regex.V1,
)
# Any number of marks can be piled on a letter. Only the first few count, so that a pair is no longer than a word.
_CHARACTER = regex.compile(rf"{_UNSPACED_BASE}\p{{M}}{{0,{LONGEST_WORD // 2 - 1}}}", regex.V1)
_INVISIBLE = regex.compile(r"[\u00ad\u200c-\u200f\u2060\ufe00-\ufe0f\ufeff\u0640]")
# These accents and vowel signs are optional in writing. Those of Indic and South-East Asian scripts are not, so they
# stay.
_OPTIONAL_MARKS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Hebrew}\p{Arabic}]\p{M}*)\p{M}")
_PLAIN_LETTERS = str.maketrans("ıłøđё", "ilodе")
_THOUSANDS = regex.compile(r",(?=\d{3}\b)")
_stemmers = threading.local()


def split_words(text: str) -> list[str]:
    """The words of a text, in order. Scripts written without spaces give overlapping pairs of characters."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text.replace("™", " ")))
    elif text.isalnum():
        return [text[:LONGEST_WORD]]
    words = []
    for unspaced, word in _RUN.findall(text):
        if word:
            words.append(word[:LONGEST_WORD])
        else:
            characters = _CHARACTER.findall(unspaced)
            words.extend(map(str.__add__, characters, characters[1:] or [""], strict=False))
    return words


def term_of(word: str, language: str) -> str:
    """The form in which a word is compared. It is never empty, and has no spaces or, outside numbers, punctuation."""
    if word[0].isdigit():
        return _THOUSANDS.sub("", word).lower()
    if language == "tr":
        word = word.replace("I", "ı").replace("İ", "i")
    term = word.lower().replace(".", "")
    if stemmer := _stemmer(language):
        term = stemmer.stemWord(term) or term
    # In Vietnamese the accents tell most words apart.
    if term.isascii() or language == "vi":
        return term
    unmarked = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", term.casefold().translate(_PLAIN_LETTERS)))
    return unicodedata.normalize("NFC", unmarked)


def split_terms(text: str, language: str) -> list[str]:
    """One term for each word of the text, common words included."""
    return [term_of(word, language) for word in split_words(text)]


def _stemmer(language: str) -> Stemmer.Stemmer | None:
    # A stemmer keeps state while it works, so each thread has its own.
    known = vars(_stemmers)
    if language not in known:
        try:
            known[language] = Stemmer.Stemmer(language, 0)
        except KeyError:
            known[language] = None
    return known[language]
