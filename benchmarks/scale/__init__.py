"""The parts of `python -m benchmarks`, each of which times one use of a large archive."""
