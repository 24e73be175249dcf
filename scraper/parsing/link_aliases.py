"""The other addresses of an article: its AMP page, and links that hide it or change at every fetch."""

import base64
import re
from urllib.parse import SplitResult, urlsplit, urlunsplit

# Until 2024, Google News wrote the address into its id, as a length-prefixed field of a protocol buffer.
GOOGLE_NEWS_ID = re.compile(r"/(?:articles|read|rd)/([\w-]+)$", re.ASCII)
ADDRESS_FIELD = re.compile(rb"\x08.\x22([\x80-\xff]?[\x00-\x7f])(http.*)", re.DOTALL)
AMP_CACHE = re.compile(r"(?:[\w-]+\.cdn\.ampproject\.org/[cv]|(?:www\.)?google\.[a-z.]+/amp)(/s)?/([\w-]+\..+)")
AMP_IN_PATH = re.compile(r"/(?:_?amp|amphtml|amp-html)(?:\.html?)?(?=/|$)|[._-]amp(?=\.\w+$)|\.amp$", re.IGNORECASE)
AMP_PARAMETER = re.compile(r"_?(?:is_?)?amp(?:=.*)?|\w+=amp(?:-type)?", re.IGNORECASE)
# A parameter that selects an article, unlike the ids of a visit or a click.
ARTICLE_PARAMETER = re.compile(
    r"(?!(?:[csur]|sess(?:ion)?|click|req(?:uest)?|track(?:ing)?|user|visit(?:or)?|camp(?:aign)?)_?id=)"
    r"(?:\w*id|idx\w*|p|article|story|news|post|item|doc|no|nr|num|number)=.+",
    re.IGNORECASE,
)
COUNTER_HOST = re.compile(
    r"(.+\.)?(feedproxy\.google|feedburner|feedpress|feedblitz|feedsportal)\."
    r"|(go|track|tracking|clicks?|links?|redir|redirect)\..+\."
)
COUNTER_PATH = re.compile(r"/(?:~?r|go|goto|out|track|clicks?|redir(?:ect)?)(?:\.\w+$|/|$)", re.IGNORECASE)


def hidden_target(link: SplitResult) -> str:
    """The address inside a link to Google News or to an AMP cache. Empty if there is none."""
    if cached := AMP_CACHE.fullmatch(link.netloc + link.path):
        return f"{'https' if cached[1] else 'http'}://{cached[2]}?{link.query}"
    if link.hostname != "news.google.com" or not (encoded := GOOGLE_NEWS_ID.search(link.path)):
        return ""
    try:
        field = ADDRESS_FIELD.match(base64.urlsafe_b64decode(encoded[1] + "=="))
        length = sum((byte & 0x7F) << 7 * place for place, byte in enumerate(field[1])) if field else 0
        return field[2][:length].decode() if field and length <= len(field[2]) else ""
    except ValueError:
        return ""


def without_amp(url: str) -> str:
    """The address that an AMP page's article probably has."""
    if "amp" not in url.lower():
        return url
    parts = urlsplit(url)
    query = "&".join(parameter for parameter in parts.query.split("&") if not AMP_PARAMETER.fullmatch(parameter))
    return urlunsplit(parts._replace(path=AMP_IN_PATH.sub("", parts.path), query=query))


def article_parameters(url: str) -> str:
    """The part of the query that says which article is meant. A click counter's says nothing."""
    parts = urlsplit(url)
    if not parts.query or is_click_counter(url):
        return ""
    return "&".join(sorted(filter(ARTICLE_PARAMETER.fullmatch, parts.query.split("&"))))


def is_click_counter(url: str) -> bool:
    parts = urlsplit(url)
    return bool(COUNTER_HOST.match(parts.netloc) or COUNTER_PATH.match(parts.path))
