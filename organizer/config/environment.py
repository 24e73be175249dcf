"""Reads settings from environment variables, and refuses a bad one by name."""

import ipaddress
import math
import os
import re
from collections.abc import Callable
from email.utils import getaddresses
from urllib.parse import urlsplit

from django.core.exceptions import ImproperlyConfigured


def setting[T](name: str, parse: Callable[[str], T], default: str = "") -> T:
    try:
        return parse(os.environ.get(name, "").strip() or default)
    except (ValueError, ImproperlyConfigured) as error:
        raise ImproperlyConfigured(f"{name}: {error}.") from error


def flag(text: str) -> bool:
    if text.lower() not in {"true", "yes", "on", "1", "false", "no", "off", "0"}:
        raise ValueError(f"expected true or false, not {text!r}")
    return text.lower() in {"true", "yes", "on", "1"}


def positive_integer(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"expected a whole number above zero, not {text!r}")
    return int(text)


def seconds(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(f"expected zero or more seconds, not {text!r}")
    return float(text)


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def header_name(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9-]*", text):
        raise ValueError(f"expected a header's name, such as Remote-User, not {text!r}")
    return text


def site_address(text: str) -> str:
    if text and not re.fullmatch(r"https?://([\w.-]+|\[[\da-fA-F:]+\])(:\d+)?(/[\w.~-]+)*/?", text, re.ASCII):
        raise ValueError(f"expected an address such as https://example.com/news, not {text!r}")
    if urlsplit(text).port == 0:
        raise ValueError("the port cannot be 0")
    return text.rstrip("/")


def sender(text: str) -> str:
    mailboxes = getaddresses([text])
    if text and ("\n" in text or len(mailboxes) != 1 or not re.fullmatch(r"[^@\s]+@[^@\s]+", mailboxes[0][1])):
        raise ValueError(f"expected one address, such as News <news@example.com>, not {text!r}")
    return text


def networks(text: str) -> list[ipaddress.IPv4Network | ipaddress.IPv6Network]:
    return [ipaddress.ip_network(word, strict=False) for word in words(text)]
