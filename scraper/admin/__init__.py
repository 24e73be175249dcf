from scraper.admin import sources

__all__ = ["sources"]
