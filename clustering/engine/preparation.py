"""Everything that can be worked out from a batch's text alone, here or in a helper process."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Sequence
from typing import NamedTuple

from clustering.engine.summaries.headlines import Presentation, present
from clustering.engine.text.analysis import Analyser, Analysis, Article, count_terms
from clustering.engine.text.languages import identify_languages
from clustering.engine.text.titles import strip_outlet

analyser = Analyser()


class Prepared(NamedTuple):
    """The analysis of a batch, and lists with one item for each story."""

    analysis: Analysis
    languages: list[str]
    presentations: list[Presentation]
    search_terms: list[tuple[str, str]]  # of the title and of the text


def prepare(articles: Sequence[Article], usual_languages: Sequence[str]) -> Prepared:
    articles = with_languages(articles, usual_languages)
    tokens = analyser.tokenise(articles)
    search_terms = []
    for article, (title, text) in zip(articles, tokens.packed, strict=True):
        if strip_outlet(article.title, article.outlet) != article.title:
            title = tokens.lexicon.tokenise(article.title, article.language)
        search_terms.append((tokens.lexicon.join_terms(title), tokens.lexicon.join_terms(text)))
    presentations = [present(article.title, article.text, article.outlet) for article in articles]
    return Prepared(count_terms(articles, tokens), [each.language for each in articles], presentations, search_terms)


def with_languages(articles: Sequence[Article], usual_languages: Sequence[str] = ()) -> list[Article]:
    """The stories, with a language identified for each that has none. Those given must be plain codes such as `en`."""
    unknown = [f"{each.title} {each.text[:1000]}" for each in articles if not each.language]
    identified = iter(identify_languages(unknown, [*(each.language for each in articles), *usual_languages]))
    return [each if each.language else each._replace(language=next(identified)) for each in articles]


def start_helper() -> None:
    """Set up a helper process, so that it leaves Ctrl-C to its parent and never outlives it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # Freeing one large block raises glibc's threshold for returning memory to the system. Each batch then reuses the
    # memory of the one before, which saves many page faults.
    bytes(30 << 20)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
