"""The admin pages for sources, stories and the fetch log. Importing their modules registers them."""

from scraper.admin import fetch_log, sources, stories

__all__ = ["fetch_log", "sources", "stories"]
