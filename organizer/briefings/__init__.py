"""A folder or a profile as a cited document, in HTML, Markdown or CSV."""
