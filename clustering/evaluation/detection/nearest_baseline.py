"""For comparison: the UMass research system, in which a story joins the cluster of its single nearest story."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from clustering.engine.text.analysis import BODY, Analysis
from clustering.engine.text.frequencies import Frequencies

THRESHOLD = 0.21
_COLUMNS = 1 << 20


def cluster_by_nearest_story(batches: Iterable[Analysis], threshold: float = THRESHOLD) -> dict[int, int]:
    """Each story's cluster, which has the id of its first story."""
    frequencies = Frequencies()
    earlier: list[tuple[list[int], csr_array]] = []
    cluster_of: dict[int, int] = {}
    for batch in batches:
        frequencies.count(batch)
        stories, vectors = batch.stories["id"].tolist(), _unit_vectors(batch, frequencies)
        earlier.append((stories, vectors))
        by_term = vectors.T.tocsr()
        best, nearest = np.full(len(stories), threshold), np.array(stories)
        for others, other_vectors in earlier:
            cosines = (other_vectors @ by_term).toarray()
            if other_vectors is vectors:
                cosines = np.triu(cosines, 1)
            closer = cosines.max(axis=0) > best
            nearest[closer] = np.array(others)[cosines.argmax(axis=0)[closer]]
            best = np.maximum(best, cosines.max(axis=0))
        for story, neighbour in zip(stories, nearest.tolist(), strict=True):
            cluster_of[story] = cluster_of.get(neighbour, story)
    return cluster_of


def _unit_vectors(batch: Analysis, frequencies: Frequencies) -> csr_array:
    """Single words only, weighted as in the paper. Its division by log(N + 1) cancels in a cosine."""
    words = batch.entry_word > 0
    story, term = batch.entry_story[words], batch.entry_term[words]
    total = frequencies.stories_in(batch.stories["language"])[story]
    weights = batch.entry_counts[BODY, words] * np.log((total + 0.5) / frequencies.stories_with(term).clip(1, total))
    weights /= np.sqrt(np.bincount(story, weights**2))[story]
    return csr_array((weights, (story, term % _COLUMNS)), shape=(len(batch.stories), _COLUMNS))
