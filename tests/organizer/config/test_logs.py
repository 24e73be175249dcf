import logging
import sys

import pytest

from organizer.config.logs import PlainFormatter


def logged(message, exc_info=None):
    return PlainFormatter().format(logging.LogRecord("test", logging.ERROR, "", 0, message, (), exc_info))


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("Could not read https://ann:hunter2@news.example/feed", "@news.example/feed"),
        ("Could not read https://ann:hunter2@hunter2@news.example/feed", "@news.example/feed"),
        ("Max retries exceeded with url: /rss?page=1&k=hunter2 (Caused by a timeout)", "(Caused by a timeout)"),
        ("Cannot connect to redis://:hunter2@cache:6379/0", "@cache:6379/0"),
        ("Internal Server Error: /news/setup/hunter2/", "/news/setup/"),
        ("Forbidden (CSRF cookie not set.): /accounts/reset/MQ/hunter2/", "/accounts/reset/"),
        ("Internal Server Error: /accounts/invitation/hunter2/", "/accounts/invitation/"),
        ("Internal Server Error: /accounts/confirm/hunter2/", "/accounts/confirm/"),
        ("Internal Server Error: /unsubscribe/hunter2/", "/unsubscribe/"),
        ("Internal Server Error: /feeds/hunter2.atom", "/feeds/"),
        ("{'Authorization': 'Basic hunter2'} or Bearer hunter2", "Authorization"),
        ("host=db password='a hunter2' user=ann", "user=ann"),
    ],
)
def test_a_secret_is_hidden_and_the_rest_is_kept(message, shown):
    assert "hunter2" not in logged(message)
    assert shown in logged(message)


def test_a_traceback_is_kept_without_its_secrets():
    address = "postgres://ann:hunter2@db/news"
    try:
        raise OSError(address)
    except OSError:
        text = logged("Failed", sys.exc_info())

    assert text.endswith("\nOSError: postgres://[hidden]@db/news")


def test_scraped_text_cannot_forge_a_line():
    assert logged("Headline\n2030-01-01 ERROR forged\x1b[2J").endswith("Headline 2030-01-01 ERROR forged [2J")
