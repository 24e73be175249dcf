"""What a source lists, whatever its format."""

from dataclasses import dataclass, field

from scraper.items import Item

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
