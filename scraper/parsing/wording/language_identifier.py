"""The process's one copy of the model that tells languages apart."""

from functools import cache
from typing import Any

lazy from py3langid.langid import MODEL_FILE, LanguageIdentifier


def rank_languages(text: str) -> list[tuple[str, float]]:
    """Each language's code and the natural logarithm of its likelihood, likeliest first."""
    return list(_identifier().rank(text))


def unload_identifier() -> None:
    _identifier.cache_clear()


@cache
def _identifier() -> Any:
    """Loaded only when needed: it takes a second and 70 MB, and most sources state their language."""
    return LanguageIdentifier.from_model_file(MODEL_FILE)
