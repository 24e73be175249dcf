"""Fit the topic scorer, and measure it on storylines that it was not fitted on.

usage: python -m benchmarks.topics EVENTS_FOLDER [--output clustering/engine/topics/weights.json] [--validate]
"""

import argparse
import json
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import django

from clustering.engine.text.analysis import Article
from clustering.evaluation.labelled import LabelledSet
from clustering.evaluation.metrics import BCubed
from clustering.evaluation.topics.training import (
    Detected,
    cross_validate,
    fit_scorer,
    gather_examples,
    other_forms,
    score_set,
    short_form,
)
from demo.stories import load_stories

# Model-labelled: the events of `politics` that make up each storyline. Every other event is a storyline of its own.
POLITICS_STORYLINES = Path(__file__).with_name("politics_storylines.json")
# In these sets the events are unrelated, however alike, so each is its own storyline. The numbers are training weights.
LOOK_ALIKES = {"shootings": 1.0, "confusable": 0.6}
STORYLINES_WEIGHT = 2
# Nearly every pair in `sagas` is a right join, so at full weight it would teach the scorer to join anything.
SAGAS_WEIGHT = 0.14
SHORT_FORM_WEIGHT = 0.6
# A sentence seldom says enough to link two events that are further apart than this.
SHORT_FORM_DAYS = 7
LIVE_BATCH = 10
LARGE_FORM_WEIGHT = 0.3
DEMO_DAY = 20_000


def read_set(folder: Path, name: str) -> LabelledSet:
    from clustering.evaluation.files import read_labelled
    from scraper.stories.files.reader import StoryFile

    return read_labelled(StoryFile(folder / f"{name}.jsonl.xz"))


def politics_storylines() -> dict[str, str]:
    """The storyline of each event that is part of one."""
    storylines = json.loads(POLITICS_STORYLINES.read_text(encoding="utf-8"))
    return {event: storyline for storyline, events in storylines.items() for event in events}


def read_politics(folder: Path) -> LabelledSet:
    storyline_of = politics_storylines()
    politics = read_set(folder, "politics")
    return replace(politics, events={story: storyline_of.get(event, event) for story, event in politics.events.items()})


def read_demo() -> LabelledSet:
    stories = sorted(load_stories(), key=lambda story: -story.age)
    articles = [
        Article(place, story.title, story.text, story.outlet.name, "en", DEMO_DAY - story.age.total_seconds() / 86400)
        for place, story in enumerate(stories)
    ]
    return LabelledSet(
        "demo", articles, {place: each.storyline for place, each in enumerate(stories) if each.storyline}
    )


def detect_all(folder: Path) -> tuple[list[Detected], list[Detected]]:
    """The sets that are reported, and the other forms of them that fitting also uses."""
    demo = read_demo()
    sets = [
        Detected.of(read_set(folder, "storylines"), STORYLINES_WEIGHT),
        *map(Detected.of, (read_politics(folder), demo)),
    ]
    sets += [Detected.of(read_set(folder, name), weight) for name, weight in LOOK_ALIKES.items()]
    forms = [replace(demo, batch_size=LIVE_BATCH), *(form for each in sets for form in other_forms(each.labelled))]
    detected = [Detected.of(form, LARGE_FORM_WEIGHT if len(form.articles) > 1000 else 1) for form in forms]
    _, politics, _, shootings, _ = sets
    detected += [short_form(each.labelled, SHORT_FORM_WEIGHT, SHORT_FORM_DAYS) for each in (politics, shootings)]
    return [*sets, Detected.of(read_set(folder, "sagas"), SAGAS_WEIGHT)], detected


def print_row(label: str, scores: Iterable[BCubed]) -> None:
    cells = "".join(f"{each.f1:8.3f} ({each.precision:.2f}, {each.recall:.2f})" for each in scores)
    print(f"{label:22}{cells}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, help="write the weights here")
    parser.add_argument("--validate", action="store_true", help="also score held-out storylines and held-out sets")
    options = parser.parse_args()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "organizer.settings")
    django.setup()

    sets, forms = detect_all(options.folder)
    examples = gather_examples(sets + forms)
    scorer = fit_scorer(examples)
    if options.output:
        options.output.write_text(scorer.to_json(), encoding="utf-8")
    print(f"{'F1 (precision, recall)':22}" + "".join(f"{each.labelled.name:>21}" for each in sets))
    print_row("fitted", (score_set(each, scorer) for each in sets))
    if options.validate:
        print_row("storylines held out", cross_validate(sets, examples))
        without = ([other for other in examples if other.source != each.labelled.name] for each in sets)
        print_row("set held out", map(score_set, sets, map(fit_scorer, without), strict=True))


if __name__ == "__main__":
    main()
