"""Folders for unfinished backups and restores. One that a killed process left is removed by the next."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from filelock import FileLock

_PREFIXES = {"backup": ".unfinished-backup-", "restore": ".unfinished-restore-"}


@contextmanager
def draft_folder(parent: Path, purpose: str) -> Iterator[Path]:
    with ExitStack() as stack:
        remove_abandoned_drafts(parent)
        with _folders_lock():
            folder = Path(stack.enter_context(TemporaryDirectory(dir=parent, prefix=_PREFIXES[purpose])))
            stack.enter_context(_use_lock(folder))
        yield folder


def remove_abandoned_drafts(parent: Path) -> None:
    with _folders_lock():
        for prefix in _PREFIXES.values():
            for folder in parent.glob(f"{prefix}*/"):
                # One that is in use, or is another user's, stays.
                with suppress(OSError):
                    if not folder.is_symlink():
                        with _use_lock(folder):
                            pass
                        shutil.rmtree(folder)


def _use_lock(folder: Path) -> FileLock:
    """The system releases it however its process ends."""
    return FileLock(folder / "lock", blocking=False)


def _folders_lock() -> FileLock:
    """Keeps a new folder from being taken for an abandoned one before it is locked."""
    return FileLock(settings.DATA_DIR / "drafts.lock")
