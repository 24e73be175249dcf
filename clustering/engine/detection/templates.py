"""Tells notices that were filled in from one template, such as obituaries and forecasts, from reports of one event."""

import numpy as np

from clustering.engine.arrays import Flags, Floats, Integers, Records
from clustering.engine.detection.centroids import SHARE
from clustering.engine.detection.overlap import Overlap
from clustering.engine.text.analysis import NAMES

# Reports that were written independently seldom have this much of their wording in common.
SAME_WORDING = 0.55
# A byline or a caption also changes the names in an opening, but a copy keeps at least this share of all its names.
SAME_NAMES = 0.65
# This is added to a story's length, so that a few shared words do not count as the same wording.
_FEW_TERMS = 4


def describe_templates(centroids: Records, own: Integers, other: Integers, overlap: Overlap) -> dict[str, Floats]:
    """Features that weigh what a pair shares of its wording against what it shares of its names and numbers."""
    shared = np.minimum(overlap.own[SHARE], overlap.other[SHARE])
    is_name = overlap.own[NAMES] + overlap.other[NAMES] > 0
    plain_terms, name_terms = (
        np.minimum(centroids[f][own], centroids[f][other]) for f in ("plain_terms", "name_terms")
    )
    return {
        "same wording": overlap.total(shared * ~is_name) / (plain_terms + _FEW_TERMS),
        "same names": (overlap.total(shared * is_name) / name_terms.clip(1)).clip(max=1),
        "other title names": _lacked_by_both(centroids, "title_names", own, other),
        "other opening names": _lacked_by_both(centroids, "opening_names", own, other),
    }


def share_only_a_template(features: dict[str, Floats]) -> Flags:
    """Which pairs have the same wording but differ in who and where. They are neither copies nor one event."""
    wording = features["same wording"]
    other_names = (features["other opening names"] > 0) & (features["same names"] < wording.clip(max=SAME_NAMES))
    differ: Flags = (features["other title names"] > 0) | other_names
    return differ & (wording >= SAME_WORDING)


def _lacked_by_both(centroids: Records, field: str, own: Integers, other: Integers) -> Floats:
    """The share of one side's names that the other never uses, on the side where that is lower.

    A copy may add a name or cut one, but only a different notice replaces it.
    """
    shares = []
    for ours, theirs in ((own, other), (other, own)):
        names = centroids[field][ours]
        lacked = (names > 0) & ~(names[:, :, None] == centroids["terms"][theirs][:, None]).any(axis=2)
        shares.append(lacked.sum(axis=1, dtype=np.float32) / np.count_nonzero(names, axis=1).clip(1))
    lower: Floats = np.minimum(*shares)
    return lower
