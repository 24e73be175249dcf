"""Checks the addresses of other servers. Each may hold a password, so no message repeats any part of one."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import environ

# By this name `restore` tells the installation's own connections from any others.
APPLICATION_NAME = "event-organizer"
# These can name a file or a socket in place of a host.
LOCAL_SCHEMES = {"postgres", "postgresql", "sqlite", "redis+socket"}


def database_server(text: str) -> dict[str, Any]:
    if not text:
        return {}
    _check(text, {"postgres", "postgresql", "sqlite"}, "postgres://user:password@host:port/name")
    database: dict[str, Any] = environ.Env.db_url_config(text)
    if database["NAME"] in ("", ":memory:"):
        raise ValueError("the address names no database after its last slash")
    if not text.startswith("sqlite"):
        # Outside a transaction, such a cursor is lost behind a pooler like PgBouncer.
        database["DISABLE_SERVER_SIDE_CURSORS"] = True
        database["OPTIONS"] = {"connect_timeout": 10, "application_name": APPLICATION_NAME} | database.get(
            "OPTIONS", {}
        )
    elif not Path(database["NAME"]).is_absolute():
        # The worker runs in another folder, and would open another file.
        raise ValueError("give the file's whole path, as in sqlite:////srv/news.sqlite3")
    return database


def redis_server(text: str) -> str:
    if text:
        _check(text, {"redis", "rediss", "redis+socket"}, "redis://:password@host:port/0")
        if urlsplit(text).hostname and not re.fullmatch(r"/?\d*", urlsplit(text).path):
            raise ValueError("only the number of a database may follow the last slash")
    return _with_verification(text) if urlsplit(text).scheme == "rediss" else text


def _with_verification(text: str) -> str:
    """Left alone, Celery accepts any certificate."""
    address = urlsplit(text)
    options = dict(parse_qsl(address.query))
    is_required = options.get("ssl_cert_reqs", "required").lower() in {"required", "cert_required"}
    if not is_required or options.get("ssl_check_hostname", "").lower() == "false":
        raise ValueError(
            "the server's certificate is always checked, so remove ssl_cert_reqs and ssl_check_hostname. "
            "To trust a certificate of your own, end the address with ?ssl_ca_certs=/path/to/authority.pem"
        )
    options |= {"ssl_cert_reqs": "required", "ssl_check_hostname": "true"}
    return address._replace(query=urlencode(options)).geturl()


def mail_server(text: str) -> dict[str, Any]:
    """The options of Django's SMTP backend, which knows each scheme's usual port."""
    if not text:
        return {}
    _check(text, {"smtp", "smtp+tls", "smtp+ssl"}, "smtp+tls://user:password@host:port (or smtp, or smtp+ssl)")
    server = environ.Env.email_url_config(text)
    return {
        "host": server["EMAIL_HOST"],
        "port": server["EMAIL_PORT"],
        "username": server["EMAIL_HOST_USER"],
        "password": server["EMAIL_HOST_PASSWORD"],
        "use_tls": server.get("EMAIL_USE_TLS"),
        "use_ssl": server.get("EMAIL_USE_SSL"),
    }


def proxy_server(text: str) -> str:
    if text:
        _check(text, {"http", "https"}, "http://user:password@host:port")
    return text


def _check(text: str, schemes: set[str], example: str) -> None:
    try:
        address = urlsplit(text)
        is_valid = address.scheme in schemes and address.port != 0
        if address.netloc:
            # An unescaped / or # ends the host early, and the start of the password would pass for the port.
            is_valid &= "@" not in address.path + address.fragment
        if not address.hostname:
            is_valid &= address.scheme in LOCAL_SCHEMES
    except ValueError:
        is_valid = False
    if not is_valid:
        raise ValueError(f"expected an address such as {example}, with any punctuation in the password %-encoded")
