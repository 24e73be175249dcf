"""The one-time link that creates the first administrator."""

from pathlib import Path

from django.conf import settings
from django.utils.crypto import constant_time_compare

from organizer.accounts.roles import needs_administrator
from organizer.config.data_folder import read_or_create_secret


def issue_setup_token() -> str | None:
    return read_or_create_secret(_token_file()) if needs_administrator() else None


def is_setup_token(token: str) -> bool:
    return needs_administrator() and _token_file().exists() and constant_time_compare(token, _token_file().read_text())


def spend_setup_token() -> bool:
    """False when another request spent it first."""
    try:
        _token_file().unlink()
    except FileNotFoundError:
        return False
    return True


def _token_file() -> Path:
    return settings.DATA_DIR / "setup_token"
