"""An app for the fault drill. It makes the engine throw on one story, and slow enough to be killed in mid-batch."""

POISONED_TITLE = "The story that the engine cannot read"
