"""The dateline at the start of a report, which says where it was filed and not what happened."""

import re

# "LONDON (Reuters) - ", "Aug. 22 (UPI) -- ", "Louisville, Kentucky (CNN) ", "PARIS — " and "Dayton, Ohio — "
_DATELINE = re.compile(
    r"(?:(?:[^.!?()]|\.(?= \d)){0,50}\([A-Z][\w .-]{1,24}\)\s*(?:[-–—:|]+\s*|(?<=CNN\))\s*)"
    r"|[^a-z]{0,30}[A-Z]{3}[^-–—]{0,20}\s?(?:[–—]|--|\s-)\s*"
    r"|(?:[A-ZÀ-Þ][\w.'’-]{1,20},? ){1,4}(?:[–—]|--?) )"
    r"(?=['\"“]?[A-Z])"
)


def dateline_of(text: str) -> str:
    """The dateline with the dash that ends it, or nothing."""
    found = _DATELINE.match(text)
    return found[0] if found else ""


def without_dateline(text: str) -> str:
    return text.removeprefix(dateline_of(text))
