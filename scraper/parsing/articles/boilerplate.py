"""Recognise the parts of a page that are not its article, by their tags and names."""

import re
from enum import Enum
from functools import lru_cache

from scraper.parsing.html import Element

NEVER_TEXT_TAGS = (
    "title", "script", "style", "template", "noscript", "svg", "iframe", "object", "video", "audio", "canvas", "rt",
    "select", "textarea", "button", "label", "figcaption", "dialog", "meta", "input",
)  # fmt: skip
BOILERPLATE_TAGS = frozenset({"nav", "aside", "footer", "header", "menu", "form", "address"})
BOILERPLATE_ROLES = frozenset(
    {"navigation", "complementary", "contentinfo", "banner", "dialog", "alertdialog", "search"}
)

# Comments and consent notices are never the article, however much of the page they take.
UNRELATED_NAME = re.compile(
    r"\b(?:comments?|commentlist|disqus|kommentare?|coment\w+|commentaires|respond|replies|cookies?|consent|gdpr"
    r"|onetrust|didomi|cookiebot\w*)\b"
)
BOILERPLATE_NAME = re.compile(
    r"\b(?:ads?|adv|advert\w*|adsense|sponsor\w*|promo\w*|banner|outbrain|taboola|related\w*|recommend\w*|recirc\w*"
    r"|trending|popular|teasers?|more (?:stories|news|from|on)|read (?:more|next|also)|see also|also read"
    r"|shar(?:e|es|ing|edaddy)|social|follow|newsletters?|subscri(?:be|ption)|sign ?up|login|register|cta|donat\w+"
    r"|captions?|credits?|gallery|slideshow|carousel|byline|authors?|bio|meta|metadata|date|timestamp|tags|categories"
    r"|breadcrumbs?|nav|navbar|navigation|menu|pagination|pager|toolbar|sidebar|rail|footer|masthead|copyright"
    r"|disclaimer|disclosure|modal|popup|overlay|tooltip|popover|hovercard|rollover|rating|print|sr only"
    r"|screen reader|visually ?hidden|nocontent)\b"
)
# Names that describe an element's state, or the post's subjects, say nothing of what the element is.
DESCRIPTIVE_NAME = re.compile(
    r"(?:^|\s)(?:(?:tag|category|tone|type|has|with|no|is|format|topic|show|enable)[-_]\S+"
    r"|comments?[-_](?:open|closed|enabled|disabled|on|off)\b)"
)
EMBED_NAME = re.compile(r"\b(?:tweet|twitter|instagram|embed)\b")
WORD_BOUNDARY = re.compile(r"(?<=[a-z])(?=[A-Z])|[-_\d]+")
HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")


class Part(Enum):
    PLAIN = 1.0
    BOILERPLATE = 0.3
    UNRELATED = 0.01

    @property
    def weight(self) -> float:
        """How much text inside such a part counts as evidence of the article. Sites misname things, so never zero."""
        return self.value


def classify(element: Element) -> Part:
    if not element.keys():
        return Part.BOILERPLATE if element.tag in BOILERPLATE_TAGS else Part.PLAIN
    part = _classify_names(element.get("class") or "", element.get("id") or "")
    is_boilerplate = element.tag in BOILERPLATE_TAGS or element.get("role") in BOILERPLATE_ROLES or is_hidden(element)
    return Part.BOILERPLATE if is_boilerplate and part is Part.PLAIN else part


def is_hidden(element: Element) -> bool:
    return element.get("hidden") is not None or HIDING_STYLE.search(element.get("style") or "") is not None


@lru_cache(maxsize=8192)
def _classify_names(classes: str, identifier: str) -> Part:
    words = WORD_BOUNDARY.sub(" ", DESCRIPTIVE_NAME.sub("", f"{classes[:500]} {identifier[:100]}")).lower()
    if UNRELATED_NAME.search(words):
        return Part.UNRELATED
    return Part.BOILERPLATE if BOILERPLATE_NAME.search(words) and not EMBED_NAME.search(words) else Part.PLAIN
