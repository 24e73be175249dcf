"""Cuts text to a length, for wherever it is shown or stored in short."""


def shorten(text: str, length: int) -> str:
    """At most `length` characters, ending in an ellipsis if cut.

    The cut is made at the end of a sentence if one is near, or else between words where the script has spaces. Django's
    own truncation cuts inside words.
    """
    if len(text) <= length:
        return text
    near = length * 3 // 4
    stop, space = text.rfind(". ", near, length), text.rfind(" ", near, length)
    return text[: next((cut for cut in (stop, space) if cut > 0), length - 1)].rstrip(" ,;:.") + "…"
