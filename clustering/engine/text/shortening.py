def shorten(text: str, length: int) -> str:
    """Cut at a near full stop, or at a word where the script has spaces. Django's own truncation cuts inside words."""
    if len(text) <= length:
        return text
    near = length * 3 // 4
    stop, space = text.rfind(". ", near, length), text.rfind(" ", near, length)
    return text[: next((cut for cut in (stop, space) if cut > 0), length - 1)].rstrip(" ,;:.") + "…"
