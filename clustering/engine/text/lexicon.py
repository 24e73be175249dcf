"""Turns text into arrays of tokens. For speed, each distinct run of non-space characters is worked out only once."""

import struct
import zlib
from collections.abc import Sequence

import numpy as np

from clustering.engine.text.chunk_table import ChunkTable
from clustering.engine.text.languages import RAREST, word_rarities
from clustering.engine.text.words import LONGEST_WORD, split_words, term_of

TERM_BITS = 24
TOKEN = np.dtype([("term", "<u4"), ("word", "<u4"), ("rarity", "<u2"), ("shape", "u1"), ("pause", "u1")])
LOWER_CASE, CAPITALISED, NUMBER, CASELESS = range(4)
NO_PAUSE, COMMA, FULL_STOP = range(3)

_TOKEN_WITHOUT_PAUSE = struct.Struct("<IIHB")
_PAUSES = {mark: bytes([FULL_STOP]) for mark in '.!?:"”'} | {mark: bytes([COMMA]) for mark in ",;)|—–-"}
_MARKS_AROUND_WORDS = "\"'“”‘’()[],.:;!?"
_NO_PAUSE = bytes([NO_PAUSE])
# Word lists leave numbers out. Short ones are everywhere; long ones identify an event.
_RARITY_BY_DIGITS = {1: 350, 2: 430, 3: 520}
_MOST_CHUNKS = 300_000
# Texts are tokenised in groups that are small enough for their arrays to stay in the processor's cache.
_TEXTS_AT_ONCE = 100


class _Chunks(dict[bytes, bytes]):
    """The packed tokens of each run of non-space characters in one language. UTF-8 is quicker to split than `str`."""

    def __init__(self, language: str, words: list[str], terms: list[str]) -> None:
        self._language, self._words, self._terms = language, words, terms
        self._rarities = word_rarities(language)
        self._other_words: dict[str, bytes] = {}
        self._seed = zlib.crc32(language.encode())

    def __missing__(self, chunk: bytes) -> bytes:
        text = chunk.decode()
        if chunk.isalnum():
            tokens = self._add_word(text[:LONGEST_WORD])
        elif (plain := text.strip(_MARKS_AROUND_WORDS).removesuffix("’s").encode()).isalnum():
            tokens = self[plain]
        else:
            tokens = b"".join([self._token_of(word) for word in split_words(text)])
        if tokens and (pause := _PAUSES.get(text[-1])):
            tokens = tokens[:-1] + pause
        if len(chunk) <= 2 * LONGEST_WORD:
            self[chunk] = tokens
        return tokens

    def _token_of(self, word: str) -> bytes:
        if word.isascii() and word.isalnum():
            return self[word.encode()]
        if word not in self._other_words:
            self._other_words[word] = self._add_word(word)
        return self._other_words[word]

    def _add_word(self, word: str) -> bytes:
        term = term_of(word, self._language)
        # Zero pads the rows of terms, so no term has it.
        term_hash = zlib.crc32(term.encode(), self._seed) >> 32 - TERM_BITS or 1
        if word[0].isdigit():
            shape, rarity = NUMBER, _RARITY_BY_DIGITS.get(len(word), RAREST)
        else:
            shape = CAPITALISED if word[0].isupper() else LOWER_CASE if word[0].islower() else CASELESS
            rarity = self._rarities.get(word.lower(), RAREST)
        token = _TOKEN_WITHOUT_PAUSE.pack(term_hash, len(self._words), rarity, shape) + _NO_PAUSE
        self._words.append(word)
        self._terms.append(term)
        return token


class Lexicon:
    """Tokenises text, with a cache. Earlier texts affect only how words are numbered, never the terms."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self.terms: list[str] = []
        self._languages: dict[str, _Chunks] = {}
        self._table = ChunkTable(TOKEN.itemsize)

    def tokenise(self, text: str, language: str) -> bytes:
        """The text as packed `TOKEN`s. The `word` of each is an index into `words` and `terms`."""
        return b"".join(map(self._chunks(language).__getitem__, text.encode(errors="replace").split()))

    def tokenise_all(self, texts: Sequence[str], language: str) -> list[bytes]:
        """Like `tokenise` for each of many texts, but quicker."""
        chunks, encoded = self._chunks(language), [text.encode(errors="replace") for text in texts]
        kind, tokens = list(self._languages).index(language), []
        for start in range(0, len(texts), _TEXTS_AT_ONCE):
            tokens += self._table.translate(encoded[start : start + _TEXTS_AT_ONCE], chunks.__getitem__, kind)
        return tokens

    def join_terms(self, tokens: bytes) -> str:
        """The tokens' terms joined by spaces. They are the terms that `words.split_terms` gives for the same text."""
        return " ".join(map(self.terms.__getitem__, np.frombuffer(tokens, dtype=TOKEN)["word"].tolist()))

    def is_full(self) -> bool:
        return max(sum(map(len, self._languages.values())), len(self.words)) > _MOST_CHUNKS

    def _chunks(self, language: str) -> _Chunks:
        if language not in self._languages:
            self._languages[language] = _Chunks(language, self.words, self.terms)
        return self._languages[language]
