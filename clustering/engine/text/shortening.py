"""Cuts text to a length, for wherever it is shown or stored in short."""


def shorten(text: str, length: int, *, prefer_sentence: bool = True) -> str:
    """At most `length` characters, ending in an ellipsis if cut.

    The cut is made at the end of a sentence if one is near, or else between words where the script has spaces. Django's
    own truncation cuts inside words.
    """
    if len(text) <= length:
        return text
    near = length * 3 // 4
    stop = text.rfind(". ", near, length) if prefer_sentence else -1
    space = text.rfind(" ", near, length)
    return text[: next((cut for cut in (stop, space) if cut > 0), length - 1)].rstrip(" ,;:.") + "…"
