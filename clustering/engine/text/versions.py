"""What shapes the stored terms, besides this project's own code."""

import unicodedata
import zlib
from array import array
from functools import cache
lazy from importlib.metadata import version

import regex
import Stemmer

_LIBRARIES = ("PyStemmer", "wordfreq", "countryinfo")
_SAMPLE = "universities organisation generously häuser nationales élections выборами новинами التحقيقات"
_LAST_LETTER = 0x3FFFF


@cache
def text_versions() -> str:
    """A description that changes whenever an upgrade of Python or of a library may give a text other terms."""
    libraries = [f"{name} {version(name)}" for name in _LIBRARIES]
    unicode = f"Unicode {unicodedata.unidata_version}"
    return ", ".join([*libraries, unicode, f"letters {_count_letters()}", f"stems {_checksum_of_stems():08x}"])


def _count_letters() -> int:
    """`regex` has Unicode tables of its own, which change far less often than its version."""
    characters = array("I", range(_LAST_LETTER)).tobytes().decode("utf-32", "ignore")
    return sum(map(len, regex.findall(r"[\p{L}\p{M}\p{N}]+", characters)))


def _checksum_of_stems() -> int:
    """PyStemmer can be built with the system's stemmers, which its version does not tell."""
    stems = [Stemmer.Stemmer(name, 0).stemWords(_SAMPLE.split()) for name in sorted(Stemmer.algorithms())]
    return zlib.crc32(str(stems).encode())
