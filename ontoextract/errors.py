"""Failures that a user can mend. Each message is one line that names the cause."""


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


class ExcessError(Exception):
    """A page is past a limit. Whoever knows its source makes a SourceError of this."""

    def __init__(self, what: str, limit: int) -> None:
        super().__init__(f"too large: over {limit:,} {what}")
