import json

import pytest
from django.core.management import CommandError, call_command

from clustering.engine.scorer import Scorer, shipped_scorer
from clustering.evaluation import metrics
from clustering.evaluation.detection import training
from demo.stories import load_stories
from tests.clustering.news import stories, story
from tests.clustering.test_commands import write_stories


def test_the_measures_on_a_worked_example():
    judged = [metrics.Judged(*each) for each in ("a1", "a1", "a2", "b2", "c3")]
    assert metrics.b_cubed(judged) == pytest.approx((4 / 5, 11 / 15))
    assert metrics.detection_errors(judged).cost == pytest.approx(1 / 3)
    assert metrics.new_event_errors(judged) == pytest.approx((1 / 3, 1 / 2))
    assert metrics.link_errors(judged) == pytest.approx((2 / 3, 1 / 7))


@pytest.mark.parametrize("method", ["centroid", "nearest"])
def test_evaluate_ends_with_json_and_needs_no_database(tmp_path, capsys, method):
    records = [*stories(["fire", "vote"], 3), story("fire", 3, event="other"), story("flood", event=None)]
    call_command("evaluate", "detection", write_stories(tmp_path / "news.jsonl", records), "--method", method)
    figures = json.loads(capsys.readouterr().out.splitlines()[-1])
    assert (figures["labelled"], figures["clusters"], figures["recall"], figures["precision"]) == (7, 3, 1, 0.7857)
    assert figures["f1"] == 0.88 and figures["cost"] == 0.6125


def test_evaluate_draws_a_det_curve(tmp_path):
    file = write_stories(tmp_path / "news.jsonl", stories(["fire", "vote"], 3))
    call_command("evaluate", "detection", file, "--plot", str(tmp_path / "det.svg"))
    assert "False alarms" in (tmp_path / "det.svg").read_text()


def test_evaluate_explains_a_file_without_labels(tmp_path):
    with pytest.raises(CommandError, match="no story has an `event` label"):
        call_command("evaluate", "detection", write_stories(tmp_path / "news.jsonl", [story("fire", event=None)]))


def test_fit_scorer_writes_weights_for_the_engines_features(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(training, "PASSES", 1)
    monkeypatch.setattr(training, "EPOCHS", 60)
    records = [
        story(each.event, number, title=each.title, text=each.text) for number, each in enumerate(load_stories())
    ]
    file = write_stories(tmp_path / "news.jsonl", records)
    call_command("fit_scorer", file, "--output", str(tmp_path / "weights.json"))
    assert Scorer.from_json((tmp_path / "weights.json").read_text()).features == shipped_scorer().features
    assert float(capsys.readouterr().out.split()[-1]) > 0.8
