import json
from datetime import UTC, datetime
from io import StringIO

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from clustering.engine.scorer import Scorer, shipped_scorer
from clustering.evaluation.tracking.protocol import Run, errors_at
from clustering.models import Membership
from demo.stories import load_stories
from organizer.trackers.breadth import matches_by_breadth
from organizer.trackers.editing import start_tracker
from scraper.models import Story
from tests.clustering.news import stories


def labelled_file(folder, events, each):
    path = folder / "labelled.jsonl"
    records = stories([f"event {number}" for number in range(events)], each)
    fields = ("id", "title", "text", "language", "event")
    path.write_text("".join(json.dumps({name: getattr(record, name) for name in fields}) + "\n" for record in records))
    return path


def run(*arguments):
    call_command(*map(str, arguments), stdout=(output := StringIO()))
    return output.getvalue().splitlines()


def test_topics_count_equally_in_the_cost():
    half_missed = Run(np.array([1, -1, -1]), np.array([True, True, False]))
    one_false_alarm = Run(np.array([1, 1, -1, -1, -1, -1]), np.arange(6) == 0)

    errors = errors_at([half_missed, one_false_alarm], 0)

    assert errors == (0.25, 0.1)
    assert errors.cost == pytest.approx(0.25 + 4.9 * 0.1)


def test_each_event_is_tracked_from_its_fourth_story_without_touching_the_database(tmp_path):
    decisions, image = tmp_path / "decisions.jsonl", tmp_path / "plots.svg"

    lines = run("evaluate", "tracking", labelled_file(tmp_path, 5, 6), "--decisions", decisions, "--plot", image)

    figures = json.loads(lines[-1])
    assert (figures["topics"], figures["cost"], figures["best_cost"], figures["feedback_cost"]) == (5, 0, 0, 0)
    first = json.loads(decisions.read_text().splitlines()[0])
    assert first == {"seed": "event 0-3", "reported": ["event 0-4", "event 0-5"]}
    assert image.read_text().count('id="axes_') == 4


def test_the_decisions_are_those_of_a_tracker_started_on_the_pages(tmp_path, admin_user):
    path, decisions, now = tmp_path / "demo.jsonl", tmp_path / "decisions.jsonl", datetime(2025, 1, 1, tzinfo=UTC)
    news = sorted(load_stories(), key=lambda story: -story.age)
    rows = [
        {"id": str(place), "title": each.title, "text": each.text, "source": each.outlet.name, "language": "en"}
        | {"published": (now - each.age).isoformat(), "event": each.storyline}
        for place, each in enumerate(news)
    ]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))

    run("evaluate", "tracking", path, "--decisions", decisions)

    assert not Story.objects.exists()
    run("import_stories", path)
    lines = [json.loads(line) for line in decisions.read_text().splitlines()]
    assert any(line["reported"] for line in lines)
    for line in lines:
        tracker = start_tracker(admin_user, stories=Story.objects.filter(imported_id=line["seed"]))
        shown = Membership.objects.filter(main=True, cluster__in=matches_by_breadth(tracker)[0])
        later = {id for id in shown.values_list("story__imported_id", flat=True) if int(id) > int(line["seed"])}
        assert set(line["reported"]) == later


def test_okapi_runs_under_the_same_protocol(tmp_path):
    lines = run("evaluate", "tracking", labelled_file(tmp_path, 5, 6), "--method", "okapi")

    assert json.loads(lines[-1])["best_cost"] == 0


def test_a_file_without_a_topic_is_refused(tmp_path):
    with pytest.raises(CommandError, match="5 or more stories"):
        run("evaluate", "tracking", labelled_file(tmp_path, 2, 4))


def test_refitting_writes_weights_for_the_shipped_features(tmp_path):
    run("fit_tracker", labelled_file(tmp_path, 10, 5), "--output", tmp_path / "weights.json")

    shipped = shipped_scorer("clustering.engine.tracking")
    assert Scorer.from_json((tmp_path / "weights.json").read_text()).features == shipped.features
