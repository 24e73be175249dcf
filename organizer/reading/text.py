def shorten(text: str, length: int) -> str:
    """Cut at a word where the script has spaces. Django's own truncation cuts inside words, a character at a time."""
    if len(text) <= length:
        return text
    space = text.rfind(" ", length * 3 // 4, length)
    return text[: space if space > 0 else length - 1].rstrip(" ,;:.") + "…"
