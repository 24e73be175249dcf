"""Holds cookies for the length of one fetch, since some sites redirect until they get theirs back."""

from http.cookiejar import CookieJar, DefaultCookiePolicy
from urllib.parse import urlsplit

from scraper.parsing.article_urls import publisher_domain
from scraper.parsing.urls import DEFAULT_PORTS, with_ascii_host


class SiteCookies:
    """A jar for each site, so that no cookie reaches another, whatever domain it claims."""

    def __init__(self) -> None:
        self._jars: dict[tuple[str, int | None], CookieJar] = {}

    def jar_for(self, url: str) -> CookieJar:
        parts = urlsplit(url)
        port = None if parts.port == DEFAULT_PORTS[parts.scheme] else parts.port
        policy = DefaultCookiePolicy(strict_ns_domain=DefaultCookiePolicy.DomainStrictNonDomain)
        return self._jars.setdefault((publisher_domain(with_ascii_host(url)), port), CookieJar(policy))
