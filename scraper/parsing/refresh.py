"""Finds where a page sends its reader with `<meta http-equiv="refresh">` or a Refresh header."""

import contextlib
import re
from typing import cast
from urllib.parse import urldefrag, urljoin

from scraper.parsing.html import Element, base_url, parse_page
from scraper.parsing.urls import clean_link

MENTION = re.compile(rb"""http-equiv\s*=\s*["']?\s*refresh""", re.IGNORECASE)
INSTRUCTION = re.compile(r"""\s*([0-9]{1,6})[0-9.]*+[;,\s]++(?:url\s*+=\s*+)?(?:'([^']*)|"([^"]*)|(.+))""", re.I)
# Nobody can read a page that leaves this soon.
MAX_PROMPT_SECONDS = 5
# A page with next to no text may take longer, as it has nothing else to offer.
MAX_STUB_SECONDS = 30
MAX_STUB_CHARACTERS = 300
# Some servers call their feeds HTML, and an item may quote a whole page.
META_TAGS = "//meta[@http-equiv][not(ancestor::item or ancestor::entry)]"
PAGE_TEXT = "//body//text()[not(parent::script or parent::style)] | //script[@type='application/ld+json']/text()"


def refresh_target(body: bytes, url: str, content_type: str, header: str = "") -> str:
    """The address that the page is only a way to, or an empty string.

    Pages with text of their own also refresh: after some minutes to stay fresh, or in `<noscript>` to ask for scripts.
    """
    if (content_type and "html" not in content_type.lower()) or not (header or MENTION.search(body)):
        return ""
    root = parse_page(body, content_type)
    is_stub = sum(len(text.strip()) for text in cast(list[str], root.xpath(PAGE_TEXT))) <= MAX_STUB_CHARACTERS
    instructions = [header] + [
        meta.get("content", "")
        for meta in cast(list[Element], root.xpath(META_TAGS))
        if meta.get("http-equiv", "").strip().lower() == "refresh" and (is_stub or not meta.xpath("ancestor::noscript"))
    ]
    for found in filter(None, map(INSTRUCTION.match, instructions)):
        if int(found[1]) <= (MAX_STUB_SECONDS if is_stub else MAX_PROMPT_SECONDS):
            with contextlib.suppress(ValueError):
                target = urldefrag(urljoin(base_url(root, url), (found[2] or found[3] or found[4] or "").strip())).url
                if clean_link(target) and target != urldefrag(url).url:
                    return target
    return ""
