import base64
import gzip
import socket
from ipaddress import ip_network
from urllib.parse import quote

import pytest

from scraper.http.connections import is_allowed
from scraper.http.errors import RefusedError, ScrapeError
from scraper.http.fetch import MAX_REDIRECTS, fetch
from scraper.parsing.typed_addresses import tidy_address
from scraper.parsing.urls import with_credentials
from tests.certificates import server_context
from tests.loopback import Site

PRIVATE_ADDRESSES = [
    *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.9", "192.168.1.1", "169.254.10.10", "100.64.0.1", "224.0.0.1"),
    *("::1", "::", "fe80::1", "fe80::1%eth0", "fd00::1", "fec0::1", "ff02::1"),
    *("::ffff:10.1.2.3", "::10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::"),
]


@pytest.fixture
def resolver(monkeypatch):
    """Names resolve only as this dictionary says, and only loopback addresses can be connected to."""
    names = {}
    real_lookup, real_connect = socket.getaddrinfo, socket.create_connection

    def look_up(host, port, *args, **kwargs):
        if host.startswith("127."):
            return real_lookup(host, port, *args, **kwargs)
        if host not in names:
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (address, port)) for address in names[host]]

    def connect(address, *args):
        assert address[0].startswith("127."), f"tried to connect to {address}"
        return real_connect(address, *args)

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    monkeypatch.setattr(socket, "create_connection", connect)
    return names


@pytest.mark.parametrize("address", PRIVATE_ADDRESSES)
def test_a_name_that_resolves_to_a_private_address_is_refused(address, resolver, settings, monkeypatch):
    settings.ORGANIZER_ALLOW_NETWORKS = []
    monkeypatch.setattr(socket, "create_connection", lambda *args: pytest.fail("a socket was opened"))
    resolver["news.test"] = [address]

    with pytest.raises(RefusedError, match="ORGANIZER_ALLOW_NETWORKS"):
        fetch("http://news.test/feed")


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses_pass_the_check(address):
    assert is_allowed(address)


def test_every_hop_is_checked(site, other_site, settings):
    settings.ORGANIZER_ALLOW_NETWORKS = [ip_network("127.0.0.1/32")]

    with pytest.raises(RefusedError):
        fetch(site.redirect("/feed", other_site.url("/inside")))
    assert not other_site.requests


def test_private_and_dead_addresses_of_a_name_are_passed_over(site, resolver):
    resolver["news.test"] = ["10.1.2.3", "127.0.0.3", "127.0.0.1"]
    site.serve("/feed", "here")

    assert fetch(f"http://news.test:{site.server_port}/feed").body == b"here"
    assert site.requests[0].headers["Host"] == f"news.test:{site.server_port}"


@pytest.mark.parametrize("target", ["file:///nothing", "ftp://127.0.0.1/", "http://[", "http://127.0.0.1:99999/"])
def test_only_http_addresses_are_fetched_or_followed(target, site):
    for url in (target, site.redirect("/feed", target)):
        with pytest.raises(ScrapeError, match=r"well-formed|malformed"):
            fetch(url)


def test_no_cookie_or_credential_crosses_hosts(site, other_site):
    site.redirect("/start", site.url("/feed"))
    site.serve("/feed", status=302, headers={"Location": other_site.serve("/feed"), "Set-Cookie": "session=1"})

    fetch(f"http://reader:secret@{site.host}/start", headers={"X-Key": "secret", "If-None-Match": "7"})

    assert all(request.headers["Authorization"] for request in site.requests)
    assert not {"Authorization", "Cookie", "X-Key"} & set(other_site.requests[0].headers)
    assert other_site.requests[0].headers["If-None-Match"] == "7"
    assert other_site.requests[0].headers["User-Agent"].startswith("Mozilla/5.0 (compatible; EventOrganizer/")


def test_a_cookie_lasts_for_one_fetch_and_stays_with_its_site(site, resolver):
    for name in ("www.news.co.uk", "consent.news.co.uk", "other.co.uk"):
        resolver[name] = ["127.0.0.1"]
    port = site.server_port
    hops = [("www.news", "own=1"), ("consent.news", "site=1; Domain=news.co.uk"), ("other", "all=1; Domain=co.uk")]
    urls = [f"http://{name}.co.uk:{port}/{number}" for number, (name, _) in enumerate([*hops, hops[0]])]
    for number, (_, cookie) in enumerate(hops):
        site.serve(f"/{number}", status=302, headers={"Location": urls[number + 1], "Set-Cookie": cookie})

    fetch(urls[0])
    fetch(urls[-1])

    assert [request.headers["Cookie"] for request in site.requests] == [None, None, None, "own=1; site=1", None]


@pytest.mark.parametrize(
    ("written", "sent"), [("zo%C3%AB:%E2%82%AC5", "zoë:€5"), ("zoë:a@b", "zoë:a@b"), ("token", "token:")]
)
def test_any_name_and_password_are_sent_as_a_browser_sends_them(site, written, sent):
    response = fetch(f"http://{written}@{site.host}/feed")

    assert site.requests[0].headers["Authorization"] == f"Basic {base64.b64encode(sent.encode()).decode()}"
    assert response.url == site.url("/feed")


@pytest.mark.parametrize(
    ("login", "url", "is_sent"),
    [
        ("http://a:b@news.test/feed", "https://NEWS.test:443/pier", True),
        ("https://a:b@ข่าว.ไทย/feed", "https://xn--22c8e6a1f.xn--o3cw4h/pier", True),
        ("https://a:b@news.test/feed", "http://news.test/pier", False),
        ("https://a:b@news.test/feed", "https://news.test:8443/pier", False),
        ("https://a:b@news.test/feed", "https://cdn.news.test/pier", False),
    ],
)
def test_a_password_goes_only_to_its_own_server_and_never_less_securely(login, url, is_sent):
    assert ("a:b@" in with_credentials(url, login)) == is_sent


def test_interim_answers_are_passed_over(site):
    def hint(handler):
        handler.wfile.write(b"HTTP/1.1 102 Processing\r\n\r\nHTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n")
        handler.reply("here")

    site.routes["/feed"] = hint

    response = fetch(site.url("/feed"))
    assert (response.status, response.body, "Link" in response.headers) == (200, b"here", False)


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("समाचार.भारत", "xn--61b3bh3a5ab.xn--h2brj9c"),
        ("ทำข่าว.ไทย", "xn--22c5b8b0bb5k6a.xn--o3cw4h"),
        ("ශ්\u200dරී.ලංකා", "xn--10cl1a0b660p.xn--fzc2c9e2c"),
        ("Faß.example", "xn--fa-hia.example"),
    ],
)
def test_a_host_in_any_script_can_be_typed_fetched_and_redirected_to(name, sent, site, resolver):
    resolver[sent] = ["127.0.0.1"]
    site.serve("/feed", "here")
    url = tidy_address(f"http://{name}:{site.server_port}/feed")

    for start in (url, site.redirect("/a", url.encode().decode("latin-1")), site.redirect("/b", quote(url, ":/"))):
        assert fetch(start).body == b"here"
        assert site.requests[-1].headers["Host"] == f"{sent}:{site.server_port}"


def test_only_an_unbroken_run_of_permanent_redirects_counts_as_a_move(site):
    site.redirect("/a", "/b", 301)
    site.redirect("/b", "/c", 302)
    site.redirect("/c", site.serve("/d"), 308)

    assert fetch(site.url("/a")).moved_to == site.url("/b")
    assert fetch(site.url("/b")).moved_to == ""


def test_a_detour_that_comes_back_is_no_move(site):
    site.routes["/feed"] = lambda handler: handler.reply(
        "", 200 if handler.headers["Cookie"] else 301, {"Location": "/a"}
    )
    site.serve("/a", status=302, headers={"Location": "/feed", "Set-Cookie": "seen=1"})

    assert fetch(site.url("/feed")).moved_to == ""


def test_a_redirect_loop_ends(site):
    with pytest.raises(ScrapeError, match="redirects more than"):
        fetch(site.redirect("/loop", "/loop"))
    assert len(site.requests) == MAX_REDIRECTS + 1


@pytest.mark.parametrize("packed", [False, True])
def test_size_is_limited_after_decompression(site, packed):
    body = b" " * 3_000_000
    url = (
        site.serve("/big", gzip.compress(body), headers={"Content-Encoding": "gzip"})
        if packed
        else site.serve("/big", body)
    )

    assert fetch(url).body == body
    with pytest.raises(RefusedError, match="limit of 1 MB"):
        fetch(url, max_bytes=1_000_000)


@pytest.mark.parametrize("opening", [b"HTTP/1.0 200 OK\r\nX-Slow: ", b"HTTP/1.0 200 OK\r\n\r\n"])
def test_a_server_that_drips_its_headers_or_body_is_cut_off(site, opening):
    def drip(handler):
        handler.wfile.write(opening)
        while not site.closing.wait(0.02):
            handler.wfile.write(b"x")

    site.routes["/slow"] = drip

    with pytest.raises(ScrapeError, match="too long"):
        fetch(site.url("/slow"), seconds=0.2)


def test_failures_are_explained_in_plain_words(site, resolver, monkeypatch):
    monkeypatch.setattr("scraper.http.fetch.MAX_SILENT_SECONDS", 0.5)
    site.routes["/closed"] = lambda handler: None
    explanations = {
        "http://unknown.test/": "host name was not found",
        f"http://127.0.0.3:{site.server_port}/": "refused the connection",
        f"https://{site.host}/": "secure connection",
        site.hang("/hang"): "too long",
        site.url("/closed"): "closed the connection",
        site.serve("/short", "half", headers={"Content-Length": "99"}): "before the answer was complete",
        site.serve("/packed", "plain", headers={"Content-Encoding": "gzip"}): "compression is damaged",
    }
    for url, words in explanations.items():
        with pytest.raises(ScrapeError, match=words):
            fetch(url)


def test_a_certificate_is_checked_against_the_name_asked_and_not_its_address(resolver, trusted_authority):
    resolver["news.test"] = resolver["other.test"] = ["127.0.0.1"]

    with Site(tls=server_context("news.test", "127.0.0.1")) as secure:
        url = secure.serve("/feed", "private").replace("127.0.0.1", "news.test")
        assert fetch(url).body == b"private"
        with pytest.raises(ScrapeError, match="certificate"):
            fetch(url.replace("news", "other"))


def test_a_post_is_delivered_and_never_redirected(site):
    response = fetch(site.redirect("/hook", "/elsewhere", 307), post=b"{}", headers={"X-Signature": "abc"})

    [request] = site.requests
    assert (response.status, request.method, request.body, request.headers["X-Signature"]) == (
        307,
        "POST",
        b"{}",
        "abc",
    )


def test_a_proxy_carries_requests_but_not_to_private_addresses(site, resolver, settings):
    settings.ORGANIZER_PROXY, settings.ORGANIZER_ALLOW_NETWORKS = site.url(), []
    site.serve("http://news.test/feed", "through the proxy")
    resolver["inside.test"] = ["10.1.2.3"]

    assert fetch("http://news.test/feed").body == b"through the proxy"
    with pytest.raises(RefusedError):
        fetch("http://inside.test/")
    assert len(site.requests) == 1
