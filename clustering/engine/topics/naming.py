"""A topic's name: the few phrases that most of its clusters share."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from clustering.engine.text.shortening import shorten

LONGEST_NAME = 200
_PHRASES = 3
_WORDS_TRIED = 8
_LONGEST_PHRASE = 4


class ClusterText(NamedTuple):
    headline: str
    extract: str
    terms: list[str]


def name_topic(clusters: Sequence[ClusterText]) -> str:
    """Name a topic from its clusters, given with the most outlets first.

    If they share too few words, the first one's headline is used.
    """
    words = _shared_words(clusters) if len(clusters) > 1 else []
    text = "".join(f" {cluster.headline} . {cluster.extract} ." for cluster in clusters)
    phrases: list[str] = []
    for word in words[:_WORDS_TRIED]:
        if len(phrases) < _PHRASES and _root(word) not in " ".join(phrases).lower():
            phrases.append(_grow_phrase(word, text, words, " ".join(phrases)))
    name = ", ".join(phrases)
    # Scripts without spaces are split into pairs of characters, which are not words.
    if " " not in name or " " not in clusters[0].headline or max(map(len, words)) <= 2:
        return shorten(clusters[0].headline, LONGEST_NAME)
    return shorten(name[0].upper() + name[1:], LONGEST_NAME)


def _root(word: str) -> str:
    """Enough of a word to tell that "Afghan" repeats "Afghanistan"."""
    return word.lower().removesuffix("ies").removesuffix("s").removesuffix("y")[:5] or word


def _shared_words(clusters: Sequence[ClusterText]) -> list[str]:
    """The words among several clusters' terms, weightiest first, each as it is first spelt."""
    weights: dict[str, list[float]] = {}
    spellings: dict[str, str] = {}
    for cluster in clusters:
        for rank, word in enumerate(cluster.terms):
            root = _root(word)
            weights.setdefault(root, []).append(1 / (rank + 6))
            spellings.setdefault(root, word)
    shared = [root for root, found in weights.items() if len(found) > 1]
    return [spellings[root] for root in sorted(shared, key=lambda root: -sum(weights[root]))]


def _grow_phrase(word: str, text: str, shared: list[str], used: str) -> str:
    """Extend a word with the words that usually stand next to it, so that "Floyd" becomes "George Floyd"."""
    phrase = word
    for _ in range(_LONGEST_PHRASE - 1):
        pieces = text.split(f" {phrase}")
        after = Counter(piece[1:].partition(" ")[0].rstrip(".,:;") for piece in pieces[1:] if piece[:1] == " ")
        before = Counter(piece.rpartition(" ")[2] for piece in pieces[:-1])
        options = [(f"{phrase} {other}", other, count) for other, count in after.most_common(1)]
        options += [(f"{other} {phrase}", other, count) for other, count in before.most_common(1)]
        for longer, other, count in options:
            one_name = other.istitle() and word.istitle() and f" {other.lower()} " not in text
            usual = count >= max(1 if one_name and other in shared else 2, (len(pieces) - 1) / 2)
            # At most one word is added that the clusters do not share, or a person's name would gain all their titles.
            if usual and other.isalpha() and other not in used and (other in shared or (one_name and phrase == word)):
                phrase = longer
                break
        else:
            break
    return phrase
