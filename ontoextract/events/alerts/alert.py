"""An alert, and the keys under which the store remembers what it has told."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

AlertKind = Literal[
    "moved", "vanished", "correction-outdated", "unreachable", "needs-javascript", "new", "unsure", "no-deadline"
]
"""In the order in which one series' alerts are given: what may make someone miss a deadline comes first."""


@dataclass(frozen=True)
class Citation:
    """Something that a page says, with its words and its address."""

    text: str | None = None
    quote: str | None = None
    source: str | None = None
    """A web address, never a local path."""


@dataclass(frozen=True)
class Alert:
    """Something that the user is told once. The fields are those of `watch --format jsonl`."""

    alert: AlertKind
    series: str
    """The acronym, as the watch list has it."""
    message: str
    id: str | None = None
    """The event's IRI."""
    deadline: str | None = None
    """The deadline's IRI."""
    old: str | None = None
    new: str | None = None
    earlier: bool | None = None
    """Whether a deadline that has moved now closes sooner."""
    quote: str | None = None
    source: str | None = None
    details: tuple[Citation, ...] = ()
    """The rivals of an unsure date; or each deadline or page, if the alert is about several."""

    def as_json(self) -> dict[str, Any]:
        details = [_without_none(asdict(detail)) for detail in self.details]
        return _without_none(asdict(self) | {"details": details or None})


class ToldKey(NamedTuple):
    """Names a condition that was told, or a deadline that is known."""

    name: str
    subject: str | None = None
    """The path of the event or the deadline. None for the series' site."""


Told = dict[ToldKey, str]
"""What is remembered about one series. The value is empty for a condition."""


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value is not None}
