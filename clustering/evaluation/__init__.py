"""Measuring and refitting the engine on labelled files. Nothing here touches stored data."""
