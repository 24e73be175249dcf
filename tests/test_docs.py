"""The README and the docs lead only to pages, headings and files that exist."""

import re
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.installation import ROOT

README = ROOT / "README.md"
PAGES = [README, ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
MANUAL = [page for page in PAGES if page.parent == ROOT / "docs" and page.name != "architecture.md"]

PACKAGES = "organizer|clustering|scraper"
FOLDERS = rf"{PACKAGES}|benchmarks|demo|docs|static|templates|tests|\.ci"
ROOT_FILES = r"(?:requirements[\w-]*|constraints)\.txt|pyproject\.toml|manage\.py|docker-compose\.yml|[A-Z]+\.md"
REPOSITORY_PATH = re.compile(rf"(?<![\w./-])(?:(?:{FOLDERS})/[\w./-]*|(?:{ROOT_FILES})\b)")
MODULE_RUN = re.compile(rf"python -m ((?:{FOLDERS})\b[\w.]*)")
PRODUCT_CODE = re.compile(rf"(?<![\w./-])(?:{PACKAGES})[./]\w+")


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def tokens_of(page):
    for block in MarkdownIt().enable("table").parse(page.read_text()):
        yield block
        yield from block.children or ()


def code_in(page):
    return "\n".join(token.content for token in tokens_of(page) if token.type in ("code_inline", "fence"))


def relative_links_in(page):
    """Each as the file that it leads to, and its anchor."""
    for token in tokens_of(page):
        if token.type in ("link_open", "image"):
            link = urlsplit(token.attrGet("href") or token.attrGet("src"))
            if not link.scheme:
                yield (page.parent / unquote(link.path)).resolve() if link.path else page, unquote(link.fragment)


def anchors_of(page):
    """As GitHub makes them from the headings."""
    tokens, counts = tokens_of(page), Counter()
    for token in tokens:
        if token.type == "heading_open":
            heading = "".join(child.content for child in next(tokens).children)
            anchor = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            yield f"{anchor}-{counts[anchor]}" if counts[anchor] else anchor
            counts[anchor] += 1


def can_be_run(module):
    path = ROOT / module.replace(".", "/")
    return path.with_suffix(".py").exists() or (path / "__main__.py").exists()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files_and_headings_that_exist(page):
    broken = [
        f"{target}#{anchor}"
        for target, anchor in relative_links_in(page)
        if not target.exists() or (anchor and anchor not in anchors_of(target))
    ]

    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_paths_and_modules_that_are_named_exist(page):
    code = code_in(page)

    assert [path for path in REPOSITORY_PATH.findall(code) if not (ROOT / path).exists()] == []
    assert [module for module in MODULE_RUN.findall(code) if not can_be_run(module)] == []


@pytest.mark.parametrize("page", MANUAL, ids=name_of)
def test_the_manual_names_no_module(page):
    assert PRODUCT_CODE.findall(code_in(page)) == []


def test_the_readme_leads_to_every_page():
    linked = {README, *(target for target, _ in relative_links_in(README))}

    assert [name_of(page) for page in PAGES if page not in linked] == []
