"""The pages that list clusters and show one, and the buttons that mark them read."""
