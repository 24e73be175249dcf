"""Checks for the packages that only some commands need. They run first, so that a long run cannot fail at its end."""

from importlib.util import find_spec

from django.core.management.base import CommandError


def require_plotting() -> None:
    if not find_spec("matplotlib"):
        raise CommandError('--plot needs matplotlib. In a clone of the repository, run: pip install ".[plot]"')


def require_fitting() -> None:
    if not find_spec("sklearn"):
        raise CommandError("Fitting needs scikit-learn: pip install scikit-learn")
