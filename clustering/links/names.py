"""The people, organisations and places that a cluster is about, read from its headline and extract."""

from collections import Counter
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
_SHORTEST_ACRONYM = 3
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


def _without_titles(run: list[str], ranks: dict[str, int]) -> str:
    """The acronym or the last two words of a name, or an empty string. A single word too often names someone else."""
    if run[-1].isupper() and len(run[-1]) >= _SHORTEST_ACRONYM and run[-1] in ranks:
        return run[-1]
    name = " ".join(run[-2:])
    return name if len(run) > 1 and run[-1] in ranks and not {name, run[-2]} & _is_region().keys() else ""


@cache
def _is_region() -> dict[str, bool]:
    """For each known place, whether it is a country or a state. Sharing a place that large means little."""
    return {place.name: place.region for place in reversed(known_places())}
