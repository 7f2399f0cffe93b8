"""The errors that a user can fix. Each message is one line that names the cause."""

import os
from http import HTTPStatus


class OntoextractError(Exception):
    """The base class of every error that the command line reports without a traceback."""


class UsageError(OntoextractError):
    """An argument has an invalid value, or the arguments contradict each other."""


class KnowledgeError(OntoextractError):
    """A domain's Turtle is missing, broken or inconsistent."""


class KnowledgeWarning(UserWarning):
    """A statement in a domain's Turtle has no effect. The domain works without it."""


class SourceError(OntoextractError):
    """One source cannot be read. The other sources of the same run are not affected."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class StoreError(OntoextractError):
    """A store is missing, busy, damaged, or of a newer format."""


class NotFoundError(OntoextractError):
    """A name matches nothing in the store, or more than one thing."""


class QueryError(OntoextractError):
    """A query was refused or failed. `status` is the HTTP status with which the server reports it.

    For a syntax error, `span` has the offsets in the query at which the fault starts and ends.
    """

    def __init__(
        self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST, span: tuple[int, int] | None = None
    ) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status
        self.span = span

    def __str__(self) -> str:
        return self.message


class PageTooLargeError(Exception):
    """A page exceeds a size limit. A caller that knows the page's source converts this to a SourceError."""

    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"too large: over {limit:,} {what}")


def describe_fault(error: Exception) -> str:
    """Return the cause with which a page fails after an unexpected exception. ONTOEXTRACT_DEBUG raises it instead."""
    if os.environ.get("ONTOEXTRACT_DEBUG"):
        raise error
    return f"a fault in ontoextract stopped this page: {error!r}"
