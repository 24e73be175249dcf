"""What the API routes of every feature share. The routes themselves are in each feature's `api.py`."""
