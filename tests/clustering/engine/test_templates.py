from collections import Counter

import pytest

from clustering.engine.detection.detector import Detector
from clustering.engine.scorer import shipped_scorer
from clustering.engine.text.analysis import Article
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.metrics import b_cubed
from clustering.evaluation.replay import final_clusters
from tests.clustering.notices import TEMPLATES, notices

WIRE = (
    "Regulators approved a new treatment for migraine on Tuesday, the first of its kind in a decade. Veltrane "
    "said that the pill would reach pharmacies by spring. In trials it halved the number of attacks for {share} of "
    "patients, though some reported nausea and trouble sleeping. Insurers have not yet said whether they will pay."
)


def placements(*stories):
    articles = [Article(n, title, text, f"Paper {n}", "en", 20_000 + n / 9) for n, (title, text) in enumerate(stories)]
    return next(LabelledSet("pair", articles, {}).replay(Detector(shipped_scorer()))).placements


@pytest.mark.parametrize("live", [False, True])
@pytest.mark.parametrize("kind", TEMPLATES)
def test_notices_from_one_template_stay_apart_and_their_copies_join(kind, live):
    labelled = LabelledSet(kind, *notices(kind, 40, seed=1))
    found = final_clusters((labelled.arriving_live() if live else labelled).replay(Detector(shipped_scorer())))
    score = b_cubed(labelled.judge(found))
    assert score.recall == 1 and score.precision > 0.94
    assert max(Counter(found.values()).values()) <= 4


@pytest.mark.parametrize("titles", [("", ""), ("Migraine pill is approved", "Veltrane wins backing for its new drug")])
@pytest.mark.parametrize(
    "datelines", [("BOSTON (AP) — ", "TACOMA, Wash. (AP) — "), ("Dayton -- ", "Fresno -- "), ("", "PEORIA - ")]
)
def test_wire_copy_with_another_dateline_is_a_reprint(titles, datelines):
    text = WIRE.format(share="half")
    first, copy = placements(*((title, dateline + text) for title, dateline in zip(titles, datelines, strict=True)))
    assert (copy.cluster, copy.reprint_of) == (first.cluster, first.story)


def test_a_report_with_newer_figures_is_the_same_event():
    first, update = placements(*((f"Migraine pill helps {n}%", WIRE.format(share=f"{n}%")) for n in (41, 57)))
    assert update.cluster == first.cluster
