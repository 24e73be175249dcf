"""The editors' pages. A refused correction shows its page again, as things now stand, with the input kept."""
