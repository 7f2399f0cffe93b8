"""The choices and settings that the services accept.

The command line builds its help from these, so this module must import nothing slow.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TypeVar

from ontoextract.errors import UsageError
from ontoextract.sources.document import PAGE_TIMEOUT_SECONDS

_Choice = TypeVar("_Choice", bound=StrEnum)

REVIEW_BELOW = 0.7
"""By default, `review --format jsonl` lists the values whose confidence is below this. The queue has `SURE`."""
SEARCH_LIMIT = 20
PUBLISH_BATCH_SIZE = 1000
PUBLISH_TIMEOUT_SECONDS = 300
MAX_PAGE_TIMEOUT_SECONDS = 1e6

Progress = Callable[[int, int], None]
"""A callback that receives the number of items done and the number expected."""


class ExportFormat(StrEnum):
    """The formats of `export`. Each has a writer in `export.py`."""

    JSONL = "jsonl"
    CSV = "csv"
    TURTLE = "turtle"
    NTRIPLES = "ntriples"
    NQUADS = "nquads"
    JSONLD = "jsonld"
    RDFXML = "rdfxml"
    ICS = "ics"
    CCF_DEADLINES = "ccf-deadlines"
    AI_DEADLINES = "ai-deadlines"


class PrefilterScope(StrEnum):
    """The pages that must pass the domain's prefilter (`--first-test`) before they are read."""

    ARCHIVES = "archives"
    ALL = "all"
    NONE = "none"


@dataclass(frozen=True)
class Execution:
    """Where pages are read, and how long each may take."""

    workers: int | None = None
    """The number of worker processes. None means one per core; 0 means this process, with no time limit."""
    page_timeout_seconds: float = PAGE_TIMEOUT_SECONDS
    scheduler: str | None = None
    """The address of a Dask scheduler, whose cluster then replaces the local workers."""

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 0:
            raise UsageError(f"the number of workers cannot be {self.workers}: give 0 or more")
        if not 0 < self.page_timeout_seconds <= MAX_PAGE_TIMEOUT_SECONDS:
            raise UsageError(
                f"the time limit for a page cannot be {self.page_timeout_seconds}: "
                f"give more than 0 and at most {MAX_PAGE_TIMEOUT_SECONDS:,.0f} seconds"
            )


def parse_choice(choices: type[_Choice], value: str, name: str) -> _Choice:
    """Return the member of `choices` with this value, or raise a UsageError that lists the members."""
    try:
        return choices(value)
    except ValueError:
        raise UsageError(f"unknown {name} '{value}': choose one of {', '.join(choices)}") from None


def ignore(*_arguments: object) -> None:
    """Do nothing. This is the default for every callback."""
