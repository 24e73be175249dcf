"""The commands that handle the whole archive, and the start-up that every command pays."""

import tempfile
from pathlib import Path

from benchmarks.program import Cost, Program
from benchmarks.scale.report import report
from scraper.parsing.opml import Subscription, write_opml


def run(program: Program, work: Path) -> None:
    _report("command start-up", program.cost("export_opml"))
    _report("export_stories", program.cost("export_stories"))
    with tempfile.TemporaryDirectory(dir=work) as name:
        folder = Path(name)
        _report("backup", program.cost("backup", folder / "backup"))
        _report("restore", Program(folder / "restored", DATABASE_URL="").cost("restore", folder / "backup"))
        for count in (500, 5000):
            opml = folder / "sources.opml"
            opml.write_bytes(write_opml(Subscription(f"http://127.0.0.1:9/{number}") for number in range(count)))
            empty = Program(folder / f"opml-{count}", DATABASE_URL="")
            empty.output("export_opml")
            _report(f"import_opml of {count:,}", empty.cost("import_opml", opml))


def _report(what: str, cost: Cost) -> None:
    report(what, f"{cost.seconds:.1f} s, peak {cost.peak_megabytes:,.0f} MB")
