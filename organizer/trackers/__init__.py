"""Starting a tracker and teaching it. In every other way a tracker is a profile."""
