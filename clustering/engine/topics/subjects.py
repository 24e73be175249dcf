"""The broad subjects that topics are grouped under."""

import tomllib
from importlib.resources import files
from typing import NamedTuple


class Subject(NamedTuple):
    label: str
    words: dict[str, str]  # the words that suggest the subject, by language


OTHER = "other"
_TABLES = tomllib.loads(files("clustering.engine.topics").joinpath("subjects.toml").read_text(encoding="utf-8"))
SUBJECTS = {key: Subject(table["label"], table.get("words", {})) for key, table in _TABLES.items()}
