from clustering.corrections.models import Correction


class CorrectionError(Exception):
    """Nothing was changed. The message is for the editor."""


class ConflictError(CorrectionError):
    """Something else happened first. `cause` is the correction in the way, if it was one."""

    def __init__(self, message: str, cause: Correction | None = None) -> None:
        super().__init__(f"{message} {cause.summary_with_author}" if cause else message)
        self.cause = cause
