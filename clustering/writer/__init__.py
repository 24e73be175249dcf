"""The one process at a time that takes waiting stories through the engine and stores what it decides."""
