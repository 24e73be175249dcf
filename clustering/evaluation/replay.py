"""Running the detector over a whole file in memory, as the writer would over the database."""

from collections.abc import Iterable, Iterator, Sequence

from clustering.engine.batches import BATCH_SIZE, batch_length
from clustering.engine.detection.detector import Detector
from clustering.engine.detection.outcome import Outcome, Placement, follow_merges
from clustering.engine.detection.pool import WINDOW_DAYS
from clustering.engine.detection.reviews import due_for_review, review
from clustering.engine.text.analysis import Analyser, Analysis, Article


def analyse_in_batches(articles: Sequence[Article], batch_size: int = BATCH_SIZE) -> Iterator[Analysis]:
    analyser = Analyser()
    ordered = sorted(articles, key=lambda article: article.day)
    start = 0
    while start < len(ordered):
        length = batch_length([article.day for article in ordered[start : start + batch_size]])
        yield analyser.analyse(ordered[start : start + length])
        start += length


def replay(detector: Detector, batches: Iterable[Analysis], live: Sequence[Article] = ()) -> Iterator[Outcome]:
    """Place the batches as an import would or, given their stories as `live`, review the clusters as they grow too."""
    analyser, articles, next_id = Analyser(), {article.id: article for article in live}, 1
    for batch in batches:
        period = (batch.stories["day"].min() - WINDOW_DAYS, batch.stories["day"].max() + WINDOW_DAYS)
        detector.pool.keep_only([period])
        outcome = detector.place(batch, next_id)
        next_id += len(outcome.opened)
        yield outcome
        if live and (due := due_for_review(detector, outcome)):
            members = [articles[story] for cluster in due for story in detector.pool.stories_of(cluster)]
            outcome = review(detector, due, analyser.analyse(members), next_id)
            next_id += len(outcome.opened)
            yield outcome


def final_clusters(outcomes: Iterable[Outcome]) -> dict[int, int]:
    """Each story's main cluster, after every merge and move. A reprint is wherever its original is."""
    placements: dict[int, Placement] = {}
    survivors: dict[int, int] = {}
    for outcome in outcomes:
        placements.update((placement.story, placement) for placement in outcome.placements)
        survivors.update((merge.absorbed, merge.survivor) for merge in outcome.merges)
    return {
        story: follow_merges(survivors, placements[story if each.reprint_of is None else each.reprint_of].cluster)
        for story, each in placements.items()
    }
