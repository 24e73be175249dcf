"""Times a whole import, and compares it with the reference centroid clusterer, which stores nothing."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.program import Program
from benchmarks.scale.forms import FORMS
from benchmarks.scale.report import report

# The peer holds the whole stream in memory.
MOST_FOR_PEER = 200_000
# These are imported afterwards, to show what a story costs once the archive is that large.
FURTHER_STORIES = 20_000
STORIES_OF_A_FORM = 30_000


def run(program: Program, tools: Path, work: Path, count: int, per_day: int) -> None:
    if program.data_dir.exists():
        sys.exit(f"{program.data_dir} exists. Name a new folder, or leave `import` out of --parts.")
    first, further = work / "stream.jsonl", work / "further.jsonl"
    command = _stream_command(tools, count + FURTHER_STORIES, per_day)
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as maker,
        first.open("wb") as head,
        further.open("wb") as tail,
    ):
        for number, line in enumerate(maker.stdout or ()):
            (head if number < count else tail).write(line)
    _time_import(f"import of {count:,}, {per_day:,} a day", program, first, count, tools)
    _time_import(f"import of {FURTHER_STORIES:,} more", program, further, FURTHER_STORIES)


def run_forms(tools: Path, work: Path) -> None:
    lines = subprocess.check_output(_stream_command(tools, STORIES_OF_A_FORM, 3000)).splitlines()
    originals = list(map(json.loads, lines))
    for name, form in FORMS.items():
        with tempfile.TemporaryDirectory(dir=work) as folder:
            stream, stories = Path(folder, "stream.jsonl"), list(form(originals))
            stream.write_text("".join(f"{json.dumps(story)}\n" for story in stories))
            program = Program(Path(folder, "data"), DATABASE_URL="")
            _time_import(f"import of {len(stories):,}: {name}", program, stream, len(stories), tools)


def _stream_command(tools: Path, count: int, per_day: int) -> list[str]:
    return [sys.executable, str(tools / "make_stream.py"), str(count), str(per_day)]


def _time_import(what: str, program: Program, stream: Path, count: int, tools: Path | None = None) -> None:
    cost = program.cost("import_stories", stream)
    rate = count / cost.seconds
    result = f"{rate:,.0f} stories/s, {1e6 / rate:,.0f} µs each, peak {cost.peak_megabytes:,.0f} MB"
    if tools and count <= MOST_FOR_PEER:
        answer = subprocess.check_output([sys.executable, tools / "peers.py", "centroid", stream])
        peer_rate = json.loads(answer)["stories_per_s"]
        result += f"; {rate / peer_rate:.2f}x the peer's {peer_rate:,.0f}"
    report(what, result)
