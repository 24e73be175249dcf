"""Commands that add, import and export sources."""
