"""The JSON API. docs/api.md describes it. Only tokens, pages and gateway are imported before its first request."""
