"""An event and its deadlines, as lists, calendars and trackers need them."""

from dataclasses import dataclass, field
from datetime import date, datetime, time

from ontoextract.rdf.namespaces import Namespace

SCI = Namespace("https://w3id.org/ontoextract/science#")
Day = date
Clock = time
DEFAULT_TITLE = "Calls for papers"
MAIN_TRACK = "main"
HANDING_IN = ("abstract", "submission", "proposal")
"""The kinds of deadline that keep a call open."""


@dataclass(frozen=True)
class Deadline:
    path: str
    """Its IRI, without the base."""
    kind: str
    """As in the JSON record, such as `camera-ready`."""
    date: Day
    track_key: str = MAIN_TRACK
    track: str | None = None
    round: str | None = None
    label: str | None = None
    opens: Day | None = None
    time: Clock | None = None
    zone: str | None = None
    instant: datetime | None = None
    is_time_inferred: bool = False
    is_approximate: bool = False
    replaces: tuple[Day, ...] = ()

    @property
    def title(self) -> str:
        track = None if self.track_key == MAIN_TRACK else self.track or self.track_key
        round_ = self.round and (f"round {self.round}" if self.round.isdigit() else f"{self.round} round")
        details = ", ".join(filter(None, (track, round_)))
        return self.kind.capitalize() + (f" ({details})" if details else "")

    def has_passed(self, now: datetime) -> bool:
        """With no zone, it lasts for as long as its day does in UTC."""
        return self.instant < now if self.instant else self.date < now.date()


@dataclass(frozen=True)
class Event:
    path: str
    type: str
    """The local name of its most specific class."""
    name: str | None = None
    acronym: str | None = None
    year: int | None = None
    start: date | None = None
    end: date | None = None
    city: str | None = None
    country: str | None = None
    """ISO 3166-1 alpha-2."""
    venue: str | None = None
    attendance_mode: str | None = None
    status: str | None = None
    host: str | None = None
    home_page: str | None = None
    submission_link: str | None = None
    series: str | None = None
    """The path of its series."""
    topics: list[str] = field(default_factory=list)
    deadlines: list[Deadline] = field(default_factory=list)
    """Soonest first."""

    @property
    def title(self) -> str:
        if self.acronym:
            return f"{self.acronym} {self.year or ''}".strip()
        return self.name or "Unnamed event"

    def next_deadline(self, now: datetime) -> Deadline | None:
        """For handing in work. A call is open while it has one."""
        coming = (it for it in self.deadlines if it.kind in HANDING_IN and not it.has_passed(now))
        return None if self.status == "cancelled" else next(coming, None)
