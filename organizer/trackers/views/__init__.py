"""The pages that start a tracker and teach it."""
