class ScrapeError(Exception):
    """Something could not be fetched or read. The message says why, in words for an administrator."""


class RefusedError(ScrapeError):
    """A guard, a limit or robots.txt forbids it, so trying again soon is pointless."""


class RedirectLoopError(ScrapeError):
    """The redirects did not end."""
