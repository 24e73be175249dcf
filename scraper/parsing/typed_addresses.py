"""Reads a web address as people type or paste it."""

import re
from urllib.parse import urlsplit, urlunsplit

import regex
from django.core.exceptions import ValidationError

from scraper.parsing.plain_text import tidy
from scraper.parsing.urls import MAX_SOURCE_URL_LENGTH, clean_link

WRAPPING = " <>\"'“”‘’"
FEED_SCHEME = re.compile(r"^(feed|rss):(//)?", re.IGNORECASE)
MISTYPED_SCHEME = re.compile(r"^(?:https?://(?=https?://))?(https?)(?::[/\\]*|;?//)", re.IGNORECASE)
OTHER_SCHEME = re.compile(r"[a-z][a-z0-9+-]*:(?!\d+(/|$))", re.IGNORECASE)
LOCAL_SERVER = re.compile(r"(localhost|[\d.]+|\[.*\])(:\d+)?(/|$)")
# Unlike that of `re`, this \w takes in the vowel signs and joiners of Indic and Thai names.
HOST_NAME = regex.compile(r"[\w-]{1,63}(\.[\w-]{1,63})*\.?|[0-9a-f:.]+")


def tidy_address(typed: str) -> str:
    """The address that someone meant by what they typed or pasted. Raises ValidationError."""
    text = MISTYPED_SCHEME.sub(r"\1://", FEED_SCHEME.sub("", tidy(typed).strip(WRAPPING)))
    if not text:
        raise ValidationError("Enter the address of a news site or of its feed.")
    if len(text) > MAX_SOURCE_URL_LENGTH - len("https:///"):
        raise ValidationError(f"An address can have at most {MAX_SOURCE_URL_LENGTH:,} characters.")
    has_scheme = bool(MISTYPED_SCHEME.match(text))
    if not has_scheme:
        if OTHER_SCHEME.match(text):
            raise ValidationError("Only http and https addresses can be sources.")
        text = ("http://" if LOCAL_SERVER.match(text) else "https://") + text.removeprefix("//")
    malformed = ValidationError(f"“{tidy(typed)}” is not a web address, such as https://example.com/feed.xml.")
    if not clean_link(text):
        raise malformed
    parts = urlsplit(text)
    host = parts.hostname or ""
    if not HOST_NAME.fullmatch(host) or not (has_scheme or "." in host or LOCAL_SERVER.match(parts.netloc)):
        raise malformed
    credentials, at, server = parts.netloc.rpartition("@")
    address = urlunsplit((parts.scheme, credentials + at + server.lower(), parts.path or "/", parts.query, ""))
    return address.replace(" ", "%20")
