from scraper.admin import fetch_log, sources, stories

__all__ = ["fetch_log", "sources", "stories"]
