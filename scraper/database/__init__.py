"""Transactions, locks and plain SQL for the code that writes most often."""
