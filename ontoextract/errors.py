"""Failures that a user can mend. Each message is one line that names the cause."""

from http import HTTPStatus


class OntoextractError(Exception):
    """The base of every failure that is reported without a traceback."""


class KnowledgeError(OntoextractError):
    """A domain's Turtle is missing, broken or contradicts itself."""


class SourceError(OntoextractError):
    """One source cannot be read; the others can go on."""

    def __init__(self, source: str, cause: str) -> None:
        super().__init__(source, cause)
        self.source = source
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.source}: {self.cause}"


class StoreError(OntoextractError):
    """A store is missing, busy, damaged, or of a newer format."""


class NotFoundError(OntoextractError):
    """The store has nothing, or more than one thing, by the name that was given."""


class QueryError(OntoextractError):
    """A query was refused, or could not be answered."""

    def __init__(self, message: str, status: HTTPStatus = HTTPStatus.BAD_REQUEST) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message


class ExcessError(Exception):
    """A page is past a limit. Whoever knows its source makes a SourceError of this."""

    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"too large: over {limit:,} {what}")
