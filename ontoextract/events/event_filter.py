"""The filter on events that the front page, the calendar, the feed and the exports share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from ontoextract.common.text import words
from ontoextract.errors import QueryError
from ontoextract.events.event import Event
from ontoextract.events.formatting import country_name, format_place

FILTER_PARAMETERS = ("q", "topic", "country", "type", "from", "until", "open", "rank", "tag", "dblp")
"""The names of the filter's conditions in a URL."""


@dataclass(frozen=True)
class EventFilter:
    """Conditions that an event must all meet. An empty one is no condition."""

    text: str = ""
    """Words to find in the acronym, name, host, venue, place or topics."""
    topic: str = ""
    """Words to find within one topic."""
    country: str = ""
    """A code or an English name."""
    type: str = ""
    first_day: date | None = None
    last_day: date | None = None
    is_open: bool = False
    """Whether the event must still take submissions."""
    rank: str = ""
    """Such as `CORE A*`, or `A*` in any ranking. Here and in the next two, commas separate alternatives."""
    tag: str = ""
    dblp: str = ""

    def select(self, events: Iterable[Event], now: datetime) -> list[Event]:
        """Return the events that meet every condition, in the order given."""
        return [event for event in events if self._matches(event, now)]

    def _matches(self, event: Event, now: datetime) -> bool:
        if self.country and not _is_in_country(event, self.country):
            return False
        if self.type and "".join(words(self.type)) != event.type.casefold():
            return False
        if self.topic and not any(_has_word_prefixes(topic, self.topic) for topic in event.topics):
            return False
        grades = [rank.rpartition(" ")[2] for rank in event.ranks]
        dblp_keys = [event.dblp, event.dblp.rpartition("/")[2]] if event.dblp else []
        if not (_has_any([*event.ranks, *grades], self.rank) and _has_any(event.tags, self.tag)):
            return False
        if not _has_any(dblp_keys, self.dblp):
            return False
        if self.is_open and not event.next_deadline(now):
            return False
        if self.text and not _has_word_prefixes(_searchable_text(event), self.text):
            return False
        return self._overlaps_dates(event)

    def _overlaps_dates(self, event: Event) -> bool:
        # An event with no dates of its own, such as a special issue, is judged by its deadlines.
        days = [day for day in (event.start, event.end) if day] or [deadline.date for deadline in event.deadlines]
        if self.first_day and not any(day >= self.first_day for day in days):
            return False
        return not self.last_day or any(day <= self.last_day for day in days)


def parse_filter(parameters: Mapping[str, str]) -> EventFilter:
    """Build a filter from a URL's parameters. Those that are not in `FILTER_PARAMETERS` are ignored."""

    def text(name: str) -> str:
        return parameters.get(name, "").strip()

    def day(name: str) -> date | None:
        value = parameters.get(name)
        try:
            return date.fromisoformat(value) if value else None
        except ValueError:
            raise QueryError(f"'{name}' must be a date such as 2027-03-19, not '{value}'") from None

    return EventFilter(
        text=text("q"),
        topic=text("topic"),
        country=text("country"),
        type=text("type"),
        first_day=day("from"),
        last_day=day("until"),
        is_open=text("open") not in ("", "0", "false", "no"),
        rank=text("rank"),
        tag=text("tag"),
        dblp=text("dblp"),
    )


def _has_any(values: Iterable[str], alternatives: str) -> bool:
    """Return whether one of the values is among the comma-separated alternatives, or there are none."""
    wanted = {" ".join(text.casefold().split()) for text in (alternatives, *alternatives.split(","))} - {""}
    return not wanted or not wanted.isdisjoint(value.casefold() for value in values)


def _is_in_country(event: Event, code_or_name: str) -> bool:
    if not event.country:
        return False
    return code_or_name.casefold() in (event.country.casefold(), country_name(event.country).casefold())


def _searchable_text(event: Event) -> str:
    parts = (event.title, event.name, event.host, event.venue, format_place(event), *event.topics)
    return " ".join(filter(None, parts))


def _has_word_prefixes(text: str, wanted: str) -> bool:
    """Return whether each word of `wanted` is the start of some word of `text`."""
    spaced = " " + " ".join(words(text))
    return all(f" {word}" in spaced for word in words(wanted))
