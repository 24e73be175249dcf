"""Scores and times the article reader beside trafilatura's defaults.

Usage: python -m benchmarks.extraction FOLDER, where FOLDER holds ground-truth.json and html/*.html.gz from
Scrapinghub's article-extraction-benchmark.
"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import trafilatura

from scraper.parsing.articles.reader import NotAnArticleError, read_article

ROUNDS = 3


@dataclass(frozen=True)
class Page:
    url: str
    body: bytes
    expected: str


def load_pages(folder: Path) -> list[Page]:
    labels = json.loads((folder / "ground-truth.json").read_bytes())
    return [
        Page(label["url"], gzip.decompress((folder / "html" / f"{name}.html.gz").read_bytes()), label["articleBody"])
        for name, label in labels.items()
    ]


def our_text(page: Page) -> str:
    try:
        # The pages were saved as UTF-8, whatever they declare.
        return read_article(page.body, page.url, content_type="text/html; charset=utf-8").text
    except NotAnArticleError:
        return ""


def trafilatura_text(page: Page) -> str:
    return trafilatura.extract(page.body) or ""


def token_runs(text: str) -> Counter[tuple[str, ...]]:
    tokens = re.findall(r"\w+", text)
    return Counter(tuple(tokens[start : start + 4]) for start in range(max(len(tokens) - 3, 1)) if tokens)


def score(pairs: list[tuple[str, str]]) -> str:
    """Score pairs of found and expected texts. A page with nothing found has a precision and a recall of 0."""
    precisions, recalls = [], []
    for found, expected in pairs:
        found_runs, expected_runs = token_runs(found), token_runs(expected)
        shared = (found_runs & expected_runs).total()
        precisions.append(shared / max(found_runs.total(), 1))
        recalls.append(shared / max(expected_runs.total(), 1))
    precision, recall = fmean(precisions), fmean(recalls)
    f1 = 2 * precision * recall / (precision + recall)
    return f"{len(pairs)} pages: precision {precision:.3f}, recall {recall:.3f}, F1 {f1:.3f}"


def measure(name: str, extract: Callable[[Page], str], pages: list[Page]) -> float:
    timings = []
    for _ in range(ROUNDS):
        started = time.process_time()
        pairs = [(extract(page), page.expected) for page in pages]
        timings.append(time.process_time() - started)
    print(f"{name}: {min(timings) / len(pages) * 1000:.1f} ms of CPU a page")
    print(f"  all {score(pairs)}")
    print(f"  accepted {score([(found, expected) for found, expected in pairs if found])}")
    return min(timings)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    pages = load_pages(Path(sys.argv[1]))
    ours = measure("Event Organizer", our_text, pages)
    theirs = measure(f"trafilatura {trafilatura.__version__}", trafilatura_text, pages)
    print(f"CPU time: {ours / theirs:.2f}x trafilatura's")


if __name__ == "__main__":
    main()
