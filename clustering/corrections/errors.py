from clustering.corrections.models import Correction


class CorrectionError(Exception):
    """A correction was refused, and nothing was changed. The message is written for the editor."""


class ConflictError(CorrectionError):
    """The correction clashes with an earlier change. If that change was a correction too, it is the `cause`."""

    def __init__(self, message: str, cause: Correction | None = None) -> None:
        super().__init__(f"{message} {cause.summary_with_author}" if cause else message)
        self.cause = cause
