"""The people, organisations and places that a cluster is about, read from its headline and extract."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import regex

from clustering.engine.text.places import known_places

_CAPITALISED = r"\p{Lu}[\p{L}\p{M}]+(?:-\p{L}+)*"
_NAME = regex.compile(rf"(?:\b(?P<before>\p{{Ll}}+) )?\b(?P<name>{_CAPITALISED}(?: {_CAPITALISED})*)\b(?!-\d)")
_BEFORE_PLACES = frozenset(["in", "near", "outside", "off", "above", "across"])
_LANDMARK = regex.compile(
    r"^(?:Port|Mount|Lake|Cape|Fort) | (?:Bay|Beach|City|Coast|County|District|Harbou?r|Islands?|Park|Province|Region"
    r"|Ridge|River|Road|Sea|Square|Street|Valley)$"
)
# The last two words of such a name could be another's too, as with the Senate's and the House's Judiciary Committee.
_BODY = regex.compile(
    r"Agency|Association|Bank|Board|Church|College|Commission|Committee|Conference|Convention|Council|Court|Department"
    r"|Foundation|Group|Institute|League|Ministry|Office|Party|Police|School|Service|Union|University"
)
_TITLE = regex.compile(
    r"Adviser|Ambassador|Candidate|Chairman|Chancellor|Chief|Coach|Director|Dr|General|Governor|Judge|Justice|Leader"
    r"|Mayor|Minister|Mr|Mrs|Ms|Premier|President(?:-elect|a|e)?|Professor|Secretary|Senator|Sir|Speaker"
)
_SHORTEST_ACRONYM = 3
_LEAST_CAPITALISED_SHARE = 0.8
# These languages capitalise every noun, so a capital letter is no sign of a name.
_CAPITALISING_LANGUAGES = ("de", "lb")


class Names(NamedTuple):
    """Each list has its most important name first."""

    people: list[str]
    places: list[str]


def find_names(headline: str, extract: str, terms: list[str], language: str) -> Names:
    """Only names that contain one of the cluster's terms count, since the rest are mentioned in passing."""
    words = headline.split()
    in_title_case = sum(word[0].isupper() for word in words) > len(words) / 2
    ranks = {term: rank for rank, term in enumerate(terms)}
    people: Counter[str] = Counter()
    places: Counter[str] = Counter()
    for match in _NAME.finditer(extract if in_title_case else f"{extract} . {headline}"):
        run = match["name"].removeprefix("The ").split()
        weight = max((len(terms) - ranks[word] for word in run if word in ranks), default=0)
        name = " ".join(run)
        if not weight or _is_region().get(name):
            continue
        located = match["before"] in _BEFORE_PLACES
        if (located and (name in _is_region() or len(run) > 1)) or _LANDMARK.search(name):
            places[name] = weight
        elif (
            name not in _is_region()
            and language not in _CAPITALISING_LANGUAGES
            and (short := _without_titles(run, ranks))
        ):
            people[short] = weight
    return Names(*([name for name, _ in found.most_common()] for found in (people, places)))


def mentions(text: str, name: str) -> bool:
    """Whether the text has the name, or its plural, with these capitals."""
    return name in text and bool(regex.search(rf"(?<!\p{{LC}}){regex.escape(name)}s?(?!\p{{LC}})", text))


def is_written_as_name(name: str, texts: Iterable[str]) -> bool:
    """Whether running text keeps these capitals. It does not for a slogan, a dateline or the start of a sentence."""
    pattern = regex.compile(rf"\b{regex.escape(name)}\b", regex.IGNORECASE)
    spellings = [spelling for text in texts for spelling in pattern.findall(text)]
    # All capitals are a matter of style, and say nothing against a name.
    kept = [spelling for spelling in spellings if spelling in (name, name.upper())]
    return len(kept) >= _LEAST_CAPITALISED_SHARE * len(spellings)


def is_ordinary_word(term: str, text: str, language: str) -> bool:
    """A term may owe its capital to a headline, so the text is searched for it in lower case."""
    return term == term.lower() or language in _CAPITALISING_LANGUAGES or mentions(text, term.lower())


def _without_titles(run: list[str], ranks: dict[str, int]) -> str:
    """An acronym, a body's whole name or the last two words of another, or else an empty string.

    A surname too often names someone else, with or without a title.
    """
    if run[-1].isupper() and len(run[-1]) >= _SHORTEST_ACRONYM and run[-1] in ranks:
        return run[-1]
    if len(run) < 2 or run[-1] not in ranks:
        return ""
    if _BODY.fullmatch(run[-1]):
        return " ".join(run)
    name = " ".join(run[-2:])
    return "" if any(map(_TITLE.fullmatch, run[-2:])) or {name, run[-2]} & _is_region().keys() else name


@cache
def _is_region() -> dict[str, bool]:
    """For each known place, whether it is a country or a state. Sharing a place that large means little."""
    return {place.name: place.region for place in reversed(known_places())}
