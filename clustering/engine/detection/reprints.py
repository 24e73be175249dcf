"""Finding the story that a new one copies."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from clustering.engine.detection.candidates import Candidates
from clustering.engine.detection.templates import share_only_a_template
from clustering.engine.text.analysis import BODY, TITLE
from clustering.engine.text.fingerprints import FINGERPRINT, are_copies

_LEAST_COSINE = 0.3
_AGREEING_TITLES = 0.25


class Reprint(NamedTuple):
    pair: int
    original: int  # the id of the story that was copied


def find_reprints(candidates: Candidates, fingerprints: dict[int, bytes], newcomers: Container[int]) -> list[Reprint]:
    """Find the new stories that copy a story in one of their nearest older clusters.

    Call this before any joins, while each new story is still alone in its cluster.
    """
    alike = (candidates.overlap.cosine(BODY) > _LEAST_COSINE) & ~share_only_a_template(candidates.features)
    close = np.flatnonzero(alike).tolist()
    own, other = candidates.own, candidates.other
    pairs = [pair for pair in close if own[pair] in newcomers and other[pair] < own[pair]]
    member_counts = [len(fingerprints[other[pair]]) // FINGERPRINT.itemsize for pair in pairs]
    members = np.frombuffer(b"".join(fingerprints[other[pair]] for pair in pairs), dtype=FINGERPRINT)
    new = np.frombuffer(b"".join(fingerprints[own[pair]] for pair in pairs), dtype=FINGERPRINT).repeat(member_counts)
    pair_of_member = np.array(pairs, dtype=np.int64).repeat(member_counts)
    titles_agree = candidates.overlap.cosine(TITLE)[pair_of_member] > _AGREEING_TITLES

    found: dict[int, Reprint] = {}
    for member in np.flatnonzero(are_copies(new, members, titles_agree)).tolist():
        pair = int(pair_of_member[member])
        found.setdefault(own[pair], Reprint(pair, int(members["story"][member])))
    return list(found.values())
