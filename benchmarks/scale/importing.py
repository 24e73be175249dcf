"""The whole import beside the centroid peer, which stores nothing."""

import json
import subprocess
import sys
from pathlib import Path

from benchmarks.program import Program
from benchmarks.scale.report import report

# The peer holds the whole stream in memory.
MOST_FOR_PEER = 200_000


def run(program: Program, tools: Path, work: Path, count: int, per_day: int) -> None:
    if program.data_dir.exists():
        sys.exit(f"{program.data_dir} exists. Name a new folder, or leave `import` out of --parts.")
    stream = work / "stream.jsonl"
    with stream.open("wb") as lines:
        subprocess.run([sys.executable, tools / "make_stream.py", str(count), str(per_day)], stdout=lines, check=True)
    cost = program.cost("import_stories", stream)
    rate = count / cost.seconds
    report(f"import of {count:,}, {per_day:,} a day", f"{rate:,.0f} stories/s, peak {cost.peak_megabytes:,.0f} MB")
    if count <= MOST_FOR_PEER:
        answer = subprocess.check_output([sys.executable, tools / "peers.py", "centroid", stream])
        peer_rate = json.loads(answer)["stories_per_s"]
        report("centroid peer", f"{peer_rate:,.0f} stories/s; the import runs at {rate / peer_rate:.2f}x")
