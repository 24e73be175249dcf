"""Takes back joins that later stories show to be wrong.

A story that arrives alone is judged without its rivals, and with term counts that do not yet know its event. So as a
cluster grows, its stories are clustered again among themselves, and those outside the largest part are placed again.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from clustering.engine.arrays import Flags, Integers, Records
from clustering.engine.batches import BATCH_SIZE
from clustering.engine.detection.centroids import HEADLINE_FIELDS, THEME, combine_all
from clustering.engine.detection.detector import Detector
from clustering.engine.detection.outcome import Outcome
from clustering.engine.detection.rounds import Rounds
from clustering.engine.text.analysis import Analysis

FEWEST_STORIES = 3
# A cluster is reviewed each time that it has grown by this factor, so a story is read about four times in all.
GROWTH = 1.3
NEARLY_AS_CLOSE = 0.7


def due_for_review(detector: Detector, outcome: Outcome) -> list[int]:
    """The older clusters that a batch has grown enough. Past the cap, a story that left could not get back in."""
    older = sorted(set(outcome.changed).difference(outcome.opened))
    centroids = detector.pool.get(older)
    sizes = centroids["size"]
    due = (sizes >= np.maximum(FEWEST_STORIES, GROWTH * centroids["reviewed_size"])) & (sizes <= detector.cap)
    # The rest are still due when they next grow.
    due &= np.cumsum(sizes * due) <= BATCH_SIZE
    return [cluster for cluster, is_due in zip(older, due.tolist(), strict=True) if is_due]


def review(detector: Detector, clusters: Sequence[int], members: Analysis, first_id: int) -> Outcome:
    """Review these clusters, given all their stories. The outcome places only those that were taken out.

    A story may well be placed where it was, which keeps doubtful ones from going back and forth.
    """
    pool, stories = detector.pool, detector.story_centroids(members)
    cluster_of = {story: cluster for cluster in clusters for story in pool.stories_of(cluster)}
    homes = np.array([cluster_of[story] for story in members.stories["id"].tolist()])
    before = pool.get(clusters)
    pool.remove(clusters)
    parts = _find_parts(detector, stories, members.fingerprints, homes.tolist(), first_id)

    staying = np.zeros(len(stories), dtype=bool)
    for cluster, former in zip(clusters, before, strict=True):
        own = np.flatnonzero(homes == cluster)
        kept = own[_belong_with_largest(stories[own], parts[own])]
        staying[kept] = True
        pool.put([cluster], _keep_headline(combine_all(stories[kept]), former, stories[kept]))
        pool.fingerprints[cluster] = members.fingerprints[kept].tobytes()

    strays = detector.add_stories(stories[~staying], members.fingerprints[~staying], first_id)
    rounds = Rounds(pool, detector.threshold, detector.apart)
    if strays:
        detector.settle(rounds, detector.find_candidates([*strays, *clusters]))
        detector.apart = rounds.apart
    return rounds.outcome(strays, first_id, clusters)


def _find_parts(
    detector: Detector, stories: Records, fingerprints: Records, homes: list[int], first_id: int
) -> Integers:
    """Number the parts into which the stories fall. Only stories of one cluster may join, but all others are rivals."""
    alone = list(detector.add_stories(stories, fingerprints, first_id))
    home_of = dict(zip(alone, homes, strict=True))
    rounds = Rounds(detector.pool, detector.threshold, set(), lambda one, other: home_of.get(one) == home_of.get(other))
    detector.settle(rounds, detector.find_candidates(alone))
    detector.pool.remove(alone)
    return np.array([rounds.survivor_of(cluster) - first_id for cluster in alone])


def _belong_with_largest(stories: Records, parts: Integers) -> Flags:
    """Which stories are in the largest part, or in one whose theme is nearly as close to it as those within a part.

    When one event fills the news, the scorer parts its stories for being so alike, though no gap lies between them.
    """
    row, place = np.nonzero(stories["terms"])
    weights = stories["weights"][row, THEME, place].astype(np.float32)
    _, term = np.unique(stories["terms"][row, place], return_inverse=True)
    vectors = csr_array((weights, (row, term)), shape=(len(stories), term.max(initial=0) + 1))
    cosines = (vectors @ vectors.T).toarray()
    together = (parts[:, None] == parts) & ~np.eye(len(parts), dtype=bool)
    if not together.any():
        return np.ones(len(parts), dtype=bool)
    sizes = np.bincount(parts)
    largest = parts == sizes.argmax()
    closeness = np.bincount(parts, cosines[:, largest].mean(axis=1))[parts] / sizes[parts]
    belong: Flags = largest | (closeness >= NEARLY_AS_CLOSE * cosines[together].mean())
    return belong


def _keep_headline(centroid: Records, former: np.void, stories: Records) -> Records:
    """A review is no news, so the headline changes only if its story has left."""
    if former["headline_story"] in stories["headline_story"]:
        for field in HEADLINE_FIELDS:
            centroid[field] = former[field]
    return centroid
