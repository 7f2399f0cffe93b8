"""`ReviewRemark`: one thing for a person to check, with all that is needed to act on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from ontoextract.identity.candidate_values import Slot

Concern = Literal[
    "conflict",
    "doubtful",
    "implausible",
    "ambiguous",
    "missing",
    "withheld",
    "outdated",
    "twin",
    "stale",
    "failed",
    "needs-javascript",
    "unattached",
    "unlinked",
]


@dataclass(frozen=True)
class SourcedValue:
    """A value, with its evidence and its source. Each part is None where it does not apply."""

    value: str | None = None
    quote: str | None = None
    confidence: float | None = None
    """That of the page's own reading."""
    source: str | None = None
    start: int | None = None
    end: int | None = None
    graph: str | None = None
    """The path of the source's graph. The offsets point into the text that the ledger keeps for it."""
    assignments: Mapping[str, str] = field(default_factory=dict, hash=False)
    """The keys and values with which a correction would set it."""


@dataclass(frozen=True)
class ReviewRemark:
    """One item of the review queue."""

    concern: Concern
    entity: str | None
    field: str | None
    statement: SourcedValue
    rivals: tuple[SourcedValue, ...] = ()
    """The values that lost."""
    message: str | None = None
    slot: Slot | None = None
    """The slot whose winner the statement is. If the entity has no value there, only its property is known."""
    probability: float | None = None
    """That the merged value is right."""
    kind: str | None = None
    """A lasting name for the particular case, such as that of a domain's check."""
    key: str | None = None
    """The key with which a correction sets another value."""
    item: Mapping[str, str] | None = None
    """For an item of a list, the keys and values that tell a correction which item is meant."""
    other: str | None = None
    """The path of a twin."""
    is_minor: bool = False
    """Whether it says nothing against what is published, so that it stays out of the queue."""
