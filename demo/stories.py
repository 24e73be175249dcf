"""The invented news in demo/news. `python -m demo.stories` prints it as labelled JSON Lines."""

import json
import tomllib
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal

NEWS_FOLDER = Path(__file__).parent / "news"

PROFILE_NAME = "Port Alder"
PROFILE_QUERY = '"Port Alder"'


@dataclass(frozen=True)
class Outlet:
    name: str
    category: str = "general"
    feed_format: Literal["rss", "atom"] = "rss"


OUTLETS = {
    "wire": Outlet("Coast Wire"),
    "courier": Outlet("Alder Courier", "local"),
    "lantern": Outlet("Morning Lantern"),
    "radio": Outlet("Selvane Public Radio", feed_format="atom"),
    "brief": Outlet("Dunmarrow Brief", "politics", "atom"),
    "ledger": Outlet("Quayside Ledger", "business", "atom"),
    "furrow": Outlet("Furrow & Field", "farming"),
    "touchline": Outlet("Selvane Touchline", "sport"),
}


@dataclass(frozen=True)
class DemoStory:
    id: str
    outlet: Outlet
    title: str
    text: str  # one paragraph a line
    wave: int = 1
    age: timedelta = timedelta(0)  # how old the story is when its wave is released
    event: str | None = None
    storyline: str | None = None
    reprint_of: str | None = None
    covers: tuple[str, ...] = ()  # the events of a round-up, which has none of its own

    @property
    def paragraphs(self) -> list[str]:
        return [line for line in self.text.splitlines() if line.strip()]


def load_stories() -> list[DemoStory]:
    """Every invented story, in the order of publication."""
    stories = [story for path in sorted(NEWS_FOLDER.glob("*.toml")) for story in _read_file(path)]
    return sorted(stories, key=lambda story: (story.wave, -story.age))


def _read_file(path: Path) -> list[DemoStory]:
    events = tomllib.loads(path.read_text(encoding="utf-8"))
    storyline = events.pop("storyline", None)
    return [
        _build_story(event, number, entries, storyline or event)
        for event, entries in events.items()
        for number in entries
    ]


def _build_story(event: str, number: str, entries: dict[str, Any], storyline: str) -> DemoStory:
    entry = entries[number]
    original_number = entry.get("reprint_of")
    original = entries[str(original_number)] if original_number else entry
    covers = tuple(entry.get("covers", ()))
    return DemoStory(
        id=f"{event}-{number}",
        outlet=OUTLETS[entry["outlet"]],
        title=entry.get("title", original["title"]),
        text=original["text"].replace("\n", "\n\n"),
        wave=entry["wave"],
        age=timedelta(hours=entry["age_hours"]),
        event=None if covers else event,
        storyline=None if covers else storyline,
        reprint_of=f"{event}-{original_number}" if original_number else None,
        covers=covers,
    )


def print_labelled_stories() -> None:
    """Print the stories as if every wave were released now."""
    now = datetime.now(UTC)
    for story in load_stories():
        record = {
            "id": story.id,
            "title": story.title,
            "text": story.text,
            "published": f"{now - story.age:%Y-%m-%dT%H:%M:%SZ}",
            "source": story.outlet.name,
            "language": "en",
            "event": story.event,
            "storyline": story.storyline,
        }
        print(json.dumps(record))


if __name__ == "__main__":
    print_labelled_stories()
