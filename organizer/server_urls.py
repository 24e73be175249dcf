"""Checks DATABASE_URL and REDIS_URL. Either may hold a password, so no message repeats one."""

from typing import Any
from urllib.parse import urlsplit

import environ

# By this name `restore` tells the installation's own connections from any others.
APPLICATION_NAME = "event-organizer"


def database_server(text: str) -> dict[str, Any]:
    _check(text, {"postgres", "postgresql", "sqlite"}, "postgres://user:password@host:port/name")
    database: dict[str, Any] = environ.Env.db_url_config(text)
    if database["NAME"] in ("", ":memory:"):
        raise ValueError("the address names no database after its last slash")
    if not text.startswith("sqlite"):
        database["OPTIONS"] = {"connect_timeout": 10, "application_name": APPLICATION_NAME} | database.get(
            "OPTIONS", {}
        )
    return database


def redis_server(text: str) -> str:
    if text:
        _check(text, {"redis", "rediss", "redis+socket"}, "redis://:password@host:port/0")
    return text


def _check(text: str, schemes: set[str], example: str) -> None:
    try:
        address = urlsplit(text)
        is_valid = address.scheme in schemes and address.port != 0
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"expected an address such as {example}, with any punctuation in the password %-encoded")
