"""Changes to the scraper's tables and stored data."""
