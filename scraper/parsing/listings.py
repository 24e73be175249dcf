"""What a source lists, whatever its format."""

from collections.abc import Sized
from dataclasses import dataclass, field

from scraper.parsing.items import Item, ReadError

MAX_ITEMS = 10_000


@dataclass(slots=True, kw_only=True)
class CreditedItem(Item):
    """An item of an aggregator's feed that names the outlet it came from."""

    outlet: str
    outlet_url: str = ""


@dataclass(slots=True, kw_only=True)
class Listing:
    kind: str
    title: str = ""
    home_url: str = ""
    language: str = ""
    items: list[Item] = field(default_factory=list)
    from_several_files: bool = False


def check_count(items: Sized, kind: str) -> None:
    if len(items) > MAX_ITEMS:
        raise ReadError(f"The {kind} has {len(items):,} items, more than the limit of {MAX_ITEMS:,}.")
