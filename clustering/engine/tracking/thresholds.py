"""The learned tracker's thresholds. Scores are log odds, weighted by the costs of misses and false alarms."""

REPORT = 0.0
MERGE = 2.25
# The threshold for reporting at each step of the narrow-to-broad control.
BY_BREADTH = {-2: MERGE, -1: 1.0, 0: REPORT, 1: -1.0, 2: -2.0}
