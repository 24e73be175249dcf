"""Reading and checking what `settings.py` is made from: the environment, the data folder and the log format."""
