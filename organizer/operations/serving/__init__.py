"""The processes behind `serve`, `worker` and `beat`."""
