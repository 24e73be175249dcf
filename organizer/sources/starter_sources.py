"""Well-known sources that an administrator can pick from. None is contacted until it is picked."""

import csv
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class StarterSource:
    name: str
    url: str
    language: str
    category: str


def load_starter_sources() -> list[StarterSource]:
    with Path(__file__).with_suffix(".csv").open(encoding="utf-8", newline="") as rows:
        return [StarterSource(**row) for row in csv.DictReader(rows)]
