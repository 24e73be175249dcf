"""Names of places, and the country that each is in. They come from GeoNames and countryinfo.

geonames.json holds the part of GeoNames that is used here. clustering.evaluation.geonames makes it.
"""

import json
import math
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

lazy import countryinfo

# Everyday names that the packages lack.
_OTHER_NAMES = {
    "GB": ("Britain", "England", "English", "Scotland", "Scottish", "Wales", "Welsh", "Northern Ireland"),
    "MM": ("Burma",),
    "PS": ("Gaza", "West Bank"),
    "SA": ("Saudi",),
    "US": ("U.S.", "America", "Washington"),
    "CD": ("Congo", "Congolese"),
    "EU": ("European Union", "EU"),
}


class Place(NamedTuple):
    name: str
    country: str  # its two-letter code
    state: str = ""  # in the United States, whose news is too plentiful to count as one place's
    region: bool = False  # a whole country or state
    # The rarity (see `languages`) below which the name, as a single word, mostly means something else.
    least_rarity: float = 0


@cache
def known_places() -> list[Place]:
    """Every known place. Where two share a name, the one more likely to be meant comes first."""
    geonames = json.loads(files("clustering.engine.text").joinpath("geonames.json").read_bytes())
    countries = [country.info() for country in countryinfo.all_countries()]
    countries = [country for country in countries if country.get("ISO", {}).get("alpha2")]
    countries.sort(key=lambda country: (-(country.get("population") or 0), country["name"]))
    return [
        *(Place(name, code, region=True) for code, names in _OTHER_NAMES.items() for name in names),
        *(Place(name, "US", code, region=True) for code, name in geonames["us_states"].items()),
        *(Place(name, code, region=True) for code, name in geonames["countries"].items()),
        *(place for country in countries for place in _names_of(country)),
        *sorted((_city(*city) for city in geonames["cities"]), key=lambda city: city.least_rarity),
        *(
            Place(province.partition(" (")[0], country["ISO"]["alpha2"], least_rarity=560)
            for country in countries
            for province in country.get("provinces") or ()
        ),
    ]


def _names_of(country: Mapping[str, Any]) -> Iterator[Place]:
    code = country["ISO"]["alpha2"]
    spellings = [name for name in country.get("altSpellings", ()) if name not in country["ISO"].values()]
    for name in (country["name"], *(country.get("demonym") or "").split(","), *spellings):
        if name:
            yield Place(name, code, region=True)
    for name in (country.get("nativeName"), *(country.get("translations") or {}).values()):
        if name:
            yield Place(name, code, region=True, least_rarity=330)


def _city(name: str, country: str, region: str, population: int) -> Place:
    least_rarity = 455 - 80 * math.log10(population / 1_000_000)
    return Place(name, country, region if country == "US" else "", least_rarity=least_rarity)
