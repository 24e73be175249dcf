"""Takes the outlet's name off the end of a title."""

import re

_LONGEST_TITLE = 400
_SUFFIX = re.compile(r"\s[-–—|·•»]\s(?!.*\s[-–—|·•»]\s)(.{2,60})$")
_NOT_LETTERS = re.compile(r"\W+")


def strip_outlet(title: str, outlet: str) -> str:
    """Drop a trailing " - The Outlet"."""
    suffix = _SUFFIX.search(title) if len(title) < _LONGEST_TITLE else None
    if not suffix:
        return title
    named, publisher = _comparable(suffix[1]), _comparable(outlet)
    is_outlet = min(len(named), len(publisher)) >= 2 and (
        named in publisher or publisher in named or named.startswith(_comparable(outlet.partition(".")[0]) or " ")
    )
    # What follows "|" is a site or a section. What follows a dash is just as often the rest of the headline.
    if is_outlet or ("|" in suffix[0] and len(suffix[1]) < suffix.start()):
        return strip_outlet(title[: suffix.start()], outlet)
    return title


def _comparable(name: str) -> str:
    return _NOT_LETTERS.sub("", name.lower()).removeprefix("www").removeprefix("the")
