"""The first run, which creates the administrator."""
