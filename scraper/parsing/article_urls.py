"""What an address alone says about the page behind it."""

import re
from urllib.parse import unquote, urlsplit

MAX_SECTION_DEPTH = 6
# Path segments under which sites keep lists, accounts and the like, in the commonest languages of news.
SECTION_PATH = re.compile(
    r"/(?:tags?|topics?|categor(?:y|ies|ia|ie)|kategori(?:e|en|ja)?|rubri(?:k|que|ca)|them(?:a|en)|temas?|etiquetas?"
    r"|authors?|autor(?:en|es)?|auteurs?|profiles?|users?|members?|contributors?|staff|by|search|forums?|page/\d+"
    r"|log-?in|sign-?(?:in|up)|register|account|subscribe|subscriptions?|cart|feeds?|rss|comments|share|cdn-cgi"
    r"|wp-admin|wp-login)(?:/|\.\w+$|$)",
    re.IGNORECASE,
)
SITE_INFO_PAGE = re.compile(
    r"/(?:about(?:-us)?|contact(?:-us)?|kontakt|impressum|datenschutz\w*|mentions-legales|aviso-legal|advertis\w+"
    r"(?:-with-us)?|careers|faq|help|masthead|newsletters?|(?:html-)?site-?map|accessibility(?:-statement)?"
    r"|(?:privacy|cookies?)(?:-and-cookies?)?(?:-policy|-notice|-statement|-settings)?"
    r"|terms(?:-of-use|-of-service|-(?:and-)?conditions)?)(?:/|\.\w+)?$",
    re.IGNORECASE,
)
FILE = re.compile(r"\.(?:jpe?g|png|gif|webp|svg|pdf|mp[34]|m4a|zip|gz|xml|rss|atom|json|css|js|docx?|xlsx?)$", re.I)
ARCHIVE = re.compile(r"/(?:19|20)\d\d(?:/\d\d?){0,2}/?(?:index\.\w+)?$")
DATED = re.compile(r"/(?:19|20)\d\d[/-](?:\d\d?|[a-z]{3})[/-].*\w")
SERIAL = re.compile(r"\d{5,}|(?<![0-9a-z])(?=[a-z]*\d[a-z]*\d)[0-9a-z]{10,}")
ARTICLE_QUERY = re.compile(r"(?:^|&)(?:p=\d{2}|(?:\w*id|idx\w*|article|story|news|no)=\d)", re.IGNORECASE)
DOMAIN = re.compile(r"(?<![^.])[^.]+\.(?:(?:com?|org?|net?|gov?|ac|edu)\.[a-z]{2}|[^.\d][^.]*)$")
PAGING_QUERY = re.compile(r"(?:^|&)(?:paged?|offset|start|s|q|cat|tag)=")
WORD_BREAK = re.compile(r"[-_+ ]+")


def cannot_be_article(url: str) -> bool:
    """Whether this is plainly a home page, a list, a page about the site itself, or a file."""
    parts = urlsplit(url)
    is_post = parts.path in ("", "/") and parts.query.startswith("p=")  # On other paths, p may be a page number.
    if (is_post or ARTICLE_QUERY.search(parts.query)) and not SECTION_PATH.search(parts.path):
        return False
    if PAGING_QUERY.search(parts.query) and not looks_like_article(url):
        return True
    if not re.sub(r"/index\.\w+$", "", parts.path).strip("/") or SITE_INFO_PAGE.search(parts.path):
        return True
    if FILE.search(parts.path) or ARCHIVE.search(parts.path):
        return True
    section = SECTION_PATH.search(parts.path)
    if section is None:
        return False
    # Some sites keep articles below their section, as in /category/world/floods-close-the-coast-road.
    below = parts.path[section.end() :].strip("/").partition("/")[2]
    return not (_has_slug(below) or DATED.search(parts.path)) or section[0].lower().startswith("/forum")


def looks_like_article(url: str) -> bool:
    """Whether the address has a date, a serial number or a headline's words."""
    return is_numbered(url) or _has_slug(unquote(urlsplit(url).path))


def is_numbered(url: str) -> bool:
    """Whether the address has a date or a serial number."""
    parts = urlsplit(url)
    path = unquote(parts.path)
    return bool(DATED.search(path) or SERIAL.search(path) or ARTICLE_QUERY.search(parts.query))


def publisher_domain(url: str) -> str:
    """The name that all of a publisher's hosts end in, such as example.co.uk for news.example.co.uk."""
    host = urlsplit(url).hostname or ""
    domain = DOMAIN.search(host)
    return domain[0] if domain else host


def host_and_path(url: str) -> str:
    parts = urlsplit(url)
    return parts.netloc + parts.path.rstrip("/")


def sections_above(url: str) -> list[str]:
    """The parent paths of an article's address, each with its host. Empty if it does not look like an article's."""
    segments = host_and_path(url).split("/")
    article_depths = (depth for depth in range(len(segments) - 1, 0, -1) if looks_like_article(f"/{segments[depth]}"))
    return ["/".join(segments[:depth]) for depth in range(1, min(next(article_depths, 0), MAX_SECTION_DEPTH) + 1)]


def url_shape(url: str) -> tuple[str, ...]:
    """A pattern that is equal for addresses made by one template, such as /news/123 and /news/456."""
    parts = urlsplit(url)
    *folders, last = parts.path.strip("/").split("/")
    folders = ["0" if folder.isdigit() else "*" if depth else folder for depth, folder in enumerate(folders)]
    return (parts.netloc, *folders, "0" if last.partition(".")[0].isdigit() else "*", parts.query.partition("=")[0])


def _has_slug(path: str) -> bool:
    return any(len(segment) >= 16 and len(WORD_BREAK.split(segment)) >= 4 for segment in path.split("/"))
