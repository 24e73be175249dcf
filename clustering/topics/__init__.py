"""Topics in the database. The grouping itself is in clustering.engine.topics."""
