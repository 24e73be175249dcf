"""Addresses: making them absolute and clean, and telling when two name the same page or site."""

import re
from functools import lru_cache
from urllib.parse import SplitResult, unquote, urljoin, urlsplit, urlunsplit

lazy import idna

from scraper.parsing.link_aliases import hidden_target

DEFAULT_PORTS = {"http": 80, "https": 443}
MAX_URL_LENGTH = 4000
MAX_SOURCE_URL_LENGTH = 2000
MAX_HOST_LENGTH = 253
# A fragment is usually a place within a page, but in "#!/story/7" and "#/story/7" it selects the page.
ROUTE_PREFIXES = ("!", "/")

TRACKING_PARAMETER = re.compile(
    r"(utm|at|mc|pk|mtm|ns|hsa|itm|wt|oly|vero|piwik|matomo|gad)[_.].*|.*clid|_+hs.*|_ga|_gl|[gw]braid|srsltid|igsh(id)?"
    r"|mkt_tok|xtor|ocid|cmp|ncid|icid|ito|(int|s_|ex)?cmp_?id|intcmp|s_cid|spm|smid|smtyp|mbid|ftag|ref_src|ref_url"
    r"|sr_share|guccounter|guce_referrer.*|phpsessid|jsessionid|maca|feed(type|name)|traffic_source|__twitter_impression"
    r"|_openstat|mibextid|echobox|taid|wtrid|ck_subscriber_id|_",
    re.IGNORECASE,
)
PATH_SESSION = re.compile(r";jsessionid=[^/;]*", re.IGNORECASE)
# These names can also select content, so they count as tracking only with such a value.
REFERRAL_PARAMETER = re.compile(
    r"(ref|referr?er|src|source|from|via|mod|partner|emc|origin|cid|campaign|feed|rss)"
    r"=.*(rss|feed|atom|twitter|facebook|newsletter|social|home).*|rss(=1|=true|=yes)?",
    re.IGNORECASE,
)
TRACKING_FRAGMENT = re.compile(r"(xtor|utm_\w+|ref|ns_\w+|wt_\w+|ftag|at_\w+)=.*|rss\b.*", re.IGNORECASE)
# These parameters always mean a redirect. The vaguer TARGET_PARAMETERS do so only on a redirector's host or path.
REDIRECT_PARAMETER = re.compile(r"(redir(ect)?|dest(ination)?|target|goto)([_-]?(ur[il]|to))?", re.IGNORECASE)
TARGET_PARAMETERS = {"url", "u", "q", "to", "link", "r"}
REDIRECTING_HOST = re.compile(r"(l|r|go|out|links?|click\w*|track\w*|redir\w*)\.")
# Matches a target that is appended to the path, as in /redirect/*https://… and /?https://…
APPENDED_TARGET = re.compile(r"[/*?](https?(://|%3A%2F%2F).+)", re.IGNORECASE)
REDIRECTING_PATH = re.compile(
    r"/|.*/(url|l|r|go|goto|out|outbound|away|link|track\w*|\w*click\w*|\w*redir\w*)(\.\w+|/.*)?", re.IGNORECASE
)
UNPRINTABLE = re.compile("[\x00-\x1f\x7f\ud800-\udfff]")
ASCII_HOST = re.compile(r"[a-z0-9_.-]+")
MEDIA_FILE = re.compile(
    r"\.(mp[34]|m4[abv]|aac|og[agv]|opus|flac|wav|mov|webm|mkv|jpe?g|png|gifv?|webp)$", re.IGNORECASE
)
SITE_PREFIX = re.compile(r"^(www\d*|m|amp|mobile|feeds?|rss)\.(?=.+\.)")


# The functions below are cached because storing one item calls them a dozen times with the same address.
@lru_cache(maxsize=2048)
def clean_link(link: str, base: str = "") -> str:
    """The absolute http(s) address that a link leads to, less tracking and credentials. Empty if it has none."""
    link = UNPRINTABLE.sub("", link).strip()
    if not link or len(link) > MAX_URL_LENGTH:
        return ""
    try:
        parts = urlsplit(urljoin(base, f"//{link}" if link.startswith("www.") else link))
        if parts.scheme not in DEFAULT_PORTS or not 0 < len(parts.hostname or "") <= MAX_HOST_LENGTH or parts.port == 0:
            return ""
    except ValueError:
        return ""
    if target := _redirect_target(parts) or clean_link(hidden_target(parts)):
        return target
    query = "&".join(parameter for parameter in parts.query.split("&") if parameter and not _is_tracking(parameter))
    fragment = "" if TRACKING_FRAGMENT.fullmatch(parts.fragment) else parts.fragment
    server = parts.netloc.rpartition("@")[2].lower()
    return urlunsplit((parts.scheme, server, PATH_SESSION.sub("", parts.path), query, fragment)).replace(" ", "%20")


def _is_tracking(parameter: str) -> bool:
    return bool(TRACKING_PARAMETER.fullmatch(parameter.partition("=")[0]) or REFERRAL_PARAMETER.fullmatch(parameter))


def _redirect_target(link: SplitResult) -> str:
    rest = f"{link.path}?{link.query}".removesuffix("?")
    if "http" not in rest.lower():
        return ""
    is_redirector = REDIRECTING_HOST.match(link.netloc) or REDIRECTING_PATH.fullmatch(link.path or "/")
    for parameter in link.query.split("&"):
        name, _, value = parameter.partition("=")
        leads_on = REDIRECT_PARAMETER.fullmatch(name) or (is_redirector and name.lower() in TARGET_PARAMETERS)
        if leads_on and (target := clean_link(unquote(value))):
            return target
    if is_redirector and (appended := APPENDED_TARGET.search(rest)):
        return clean_link(appended[1] if appended[2] == "://" else unquote(appended[1]))
    return ""


@lru_cache(maxsize=2048)
def page_of(url: str) -> str:
    """A key that is equal for all addresses of a page. It ignores scheme, `www`, final slash and parameter order."""
    parts = urlsplit(url)
    query = "&".join(sorted(parts.query.split("&")))
    route = parts.fragment if parts.fragment.startswith(ROUTE_PREFIXES) else ""
    return unquote(f"{site_of(url)}{parts.path.rstrip('/')}?{query}#{route}")


def is_home_page(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.path.strip("/") and not parts.query and not parts.fragment.startswith(ROUTE_PREFIXES)


def is_media_file(url: str) -> bool:
    return bool(MEDIA_FILE.search(urlsplit(url).path))


@lru_cache(maxsize=2048)
def host_of(url: str) -> str:
    """The server that an address names, with its port unless that is the usual one."""
    parts = urlsplit(url)
    name = (parts.hostname or "").rstrip(".")
    if ":" in name:
        name = f"[{name}]"
    return name if parts.port in (None, DEFAULT_PORTS.get(parts.scheme)) else f"{name}:{parts.port}"


@lru_cache(maxsize=2048)
def site_of(url: str) -> str:
    return SITE_PREFIX.sub("", host_of(url))


def without_credentials(url: str) -> str:
    return re.sub(r"(?<=://)[^/?#]*@", "", url, count=1)


def with_credentials(url: str, login_url: str) -> str:
    """`url` with the name and password in `login_url`, if it is on the same server and https does not become http."""
    parts, login = urlsplit(url), urlsplit(login_url)
    if "@" in parts.netloc or "@" not in login.netloc or (login.scheme, parts.scheme) == ("https", "http"):
        return url
    if host_of(with_ascii_host(url)) != host_of(with_ascii_host(login_url)):
        return url
    return parts._replace(netloc=f"{login.netloc.rpartition('@')[0]}@{parts.netloc}").geturl()


def with_ascii_host(url: str) -> str:
    """Spells a host name in any script as browsers send it. Raises ValueError if it cannot be a name."""
    parts = urlsplit(url)
    credentials, at, server = parts.netloc.rpartition("@")
    if unquote(server).isascii():
        return url
    name, colon, port = unquote(server).partition(":")
    labels = idna.uts46_remap(name, std3_rules=False).split(".")
    name = ".".join(label if label.isascii() else f"xn--{label.encode('punycode').decode()}" for label in labels)
    if not ASCII_HOST.fullmatch(name):
        raise ValueError(f"{name} is not a host name.")
    return parts._replace(netloc=credentials + at + name + colon + port).geturl()
