"""Single stories: their pages, stars, and posting them through the API."""
