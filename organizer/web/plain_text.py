import re

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def one_line(text: str) -> str:
    """Line breaks and control characters mean something in Markdown, spreadsheets and terminals."""
    return " ".join(_CONTROLS.sub(" ", text).split())
