"""Runs the tracker over the stored clusters. Importing its modules loads NumPy, so pages do that only when needed."""
