"""Plain log lines with the secrets taken out, whichever library wrote them."""

import logging
import re

HIDDEN = "[hidden]"
# Each pattern's first group is kept, and the rest of its match is hidden.
SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://)[^\s/]+(?=@)",
        # A private feed's key may go by any name, so no value in a query string is shown.
        r"([?&][\w.%\[\]-]{1,100}=)[^\s&'\")]+",
        r"(/(?:setup|feeds|unsubscribe|accounts/(?:invitation|reset|confirm))/)[^\s'\")]+",
        r"\b(Bearer |Authorization['\"]?: ['\"]?\w+ )[^\s'\"]+",
        r"(password=)(?:'[^']*'|\S+)",
    )
]
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")


def without_secrets(text: str) -> str:
    for secret in SECRETS:
        text = secret.sub(rf"\g<1>{HIDDEN}", text)
    return text


class SkipHealthProbes(logging.Filter):
    """Django would log every failing probe as an error. The cause has its own line."""

    def filter(self, record: logging.LogRecord) -> bool:
        route = getattr(getattr(record, "request", None), "resolver_match", None)
        return not (route and route.url_name == "healthz" and getattr(record, "status_code", None) == 503)


class PlainFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")

    def formatMessage(self, record: logging.LogRecord) -> str:
        # Scraped text could otherwise forge a line, or drive the terminal.
        return CONTROL_CHARACTER.sub(" ", super().formatMessage(record))

    def format(self, record: logging.LogRecord) -> str:
        return without_secrets(super().format(record))
