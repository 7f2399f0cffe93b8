"""An event and its deadlines, with the values that lists, calendars and trackers need."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date, datetime, time
from functools import cached_property

from pyoxigraph import NamedNode

from ontoextract.common.days import end_of_day_everywhere
from ontoextract.rdf.namespaces import Namespace

DBLP_STREAMS = "https://dblp.org/streams/"
SCI = Namespace("https://w3id.org/ontoextract/science#")
DEFAULT_TITLE = "Calls for papers"
"""The title of the site, the calendar and the feed when the store's settings give none."""
MAIN_TRACK = "main"
SUBMISSION_KINDS = ("abstract", "submission", "proposal")
"""The kinds of deadline for submitting work. A call is open until the last of them has passed."""

# `Deadline` has fields named `date` and `time`, which hide those types in its annotations.
_Date = date
_Time = time


@dataclass(frozen=True)
class Deadline:
    """A deadline of an event, or a period that ends in one."""

    path: str
    """Its IRI, without the store's base."""
    kind: str
    """As in the JSON record, such as `camera-ready`."""
    date: _Date
    track_key: str = MAIN_TRACK
    track: str | None = None
    round: str | None = None
    label: str | None = None
    opens: _Date | None = None
    """The first day, if this is a period."""
    time: _Time | None = None
    zone: str | None = None
    instant: datetime | None = None
    """The exact moment. It is known only if the call states a time zone."""
    is_time_inferred: bool = False
    is_approximate: bool = False
    replaces: tuple[_Date, ...] = ()
    is_confirmed: bool = True
    """Whether its date is sure, or was checked or set by a person."""

    @property
    def title(self) -> str:
        """The kind and any qualifier, such as `Submission (Demos, round 2)`."""
        kind, qualifier = self.kind.capitalize(), self.qualifier
        return f"{kind} ({qualifier})" if qualifier else kind

    @property
    def qualifier(self) -> str:
        """The track, unless it is the main one, and the round, such as `Demos, round 2`. It may be empty."""
        parts = []
        if not self.is_main_track:
            parts.append(self.track or self.track_key)
        if self.round:
            parts.append(f"round {self.round}" if self.round.isdigit() else f"{self.round} round")
        return ", ".join(filter(None, parts))

    @property
    def closes(self) -> datetime:
        """The moment that decides both whether it is open, and its order. `upcoming-deadlines.rq` has the same rule.

        With no time zone, that is when its day has ended everywhere.
        """
        return self.instant or end_of_day_everywhere(self.date)

    @property
    def order(self) -> tuple[datetime, _Time, bool, int]:
        """A sort key: by `closes`, then by a time with no zone, the main track first, and submitting first."""
        step = SUBMISSION_KINDS.index(self.kind) if self.kind in SUBMISSION_KINDS else len(SUBMISSION_KINDS)
        local_time = None if self.instant else self.time
        return self.closes, local_time or time.max, not self.is_main_track, step

    @property
    def is_main_track(self) -> bool:
        return self.track_key == MAIN_TRACK

    def has_passed(self, now: datetime) -> bool:
        return self.closes < now


@dataclass(frozen=True)
class Event:
    """One edition of a conference, workshop, special issue or the like."""

    path: str
    """Its IRI, without the store's base."""
    type: str
    """The local name of its most specific class."""
    name: str | None = None
    acronym: str | None = None
    year: int | None = None
    start: date | None = None
    end: date | None = None
    city: str | None = None
    country: str | None = None
    """An ISO 3166-1 alpha-2 code."""
    venue: str | None = None
    attendance_mode: str | None = None
    status: str | None = None
    host: str | None = None
    """The acronym of the event at which it is held."""
    home_page: str | None = None
    submission_link: str | None = None
    series: str | None = None
    """The path of its series."""
    dblp: str | None = None
    """Its series' key at dblp, from the watch list or from `link`, as the ranks are. The tags are the list's."""
    ranks: tuple[str, ...] = ()
    tags: tuple[str, ...] = ()
    load_topics: Callable[[], list[str]] = field(default=list, compare=False, repr=False)
    deadlines: list[Deadline] = field(default_factory=list)
    """In the order in which they close."""
    held_back: list[Deadline] = field(default_factory=list)
    """The deadlines that must not be published. They are not among `deadlines`."""
    areas: frozenset[NamedNode] = frozenset()
    """The research areas of its topics, without the broader ones."""

    @cached_property
    def topics(self) -> list[str]:
        """The names of its topics. They are slow to read for all events, and only a search needs that."""
        return self.load_topics()

    @property
    def title(self) -> str:
        """The acronym and year, or else the full name."""
        if self.acronym:
            return f"{self.acronym} {self.year or ''}".strip()
        return self.name or "Unnamed event"

    def without_unconfirmed(self) -> "Event":
        """Return the event with its unconfirmed deadlines held back."""
        return replace(
            self,
            deadlines=[deadline for deadline in self.deadlines if deadline.is_confirmed],
            held_back=[deadline for deadline in self.deadlines if not deadline.is_confirmed],
        )

    def withholds(self, path: str) -> bool:
        """Return whether this is the path of a deadline that is held back."""
        return any(deadline.path == path for deadline in self.held_back)

    @property
    def call_deadlines(self) -> list[Deadline]:
        """The deadlines for answering its call: for submitting work and, at a school, for applying to attend."""
        kinds = (*SUBMISSION_KINDS, "registration") if self.type == "School" else SUBMISSION_KINDS
        return [deadline for deadline in self.deadlines if deadline.kind in kinds]

    def next_deadline(self, now: datetime) -> Deadline | None:
        """Return the next of its `call_deadlines`, or None if the call is closed or the event is cancelled."""
        if self.status == "cancelled":
            return None
        return next((deadline for deadline in self.call_deadlines if not deadline.has_passed(now)), None)
