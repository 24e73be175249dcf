"""Commands that import, scrape and export stories, and that evaluate and fit the engine."""
