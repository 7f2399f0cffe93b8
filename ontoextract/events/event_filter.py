"""The filter on events that the front page, the calendar, the feed and the exports share.

A static site applies the same rules in `event-filters.js`.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from ontoextract.common.text import SEARCH_TERM, fold, search_terms
from ontoextract.errors import QueryError
from ontoextract.events.event import Event
from ontoextract.events.event_keys import EventKeys, name_key
from ontoextract.events.search_names import SearchNames

FILTER_PARAMETERS = ("q", "topic", "area", "country", "type", "from", "until", "open", "rank", "tag", "dblp")
"""The names of the filter's conditions in a URL."""
_MAX_ABBREVIATION_LENGTH = 3


@dataclass(frozen=True)
class EventFilter:
    """Conditions that an event must all meet. An empty one is no condition."""

    text: str = ""
    """Words to find in the acronym, name, host, venue, place, years or topics, or the name of a country or an area."""
    topic: str = ""
    """Words to find within one topic, or the name of an area."""
    country: str = ""
    """A code or a name."""
    type: str = ""
    first_day: date | None = None
    last_day: date | None = None
    is_open: bool = False
    """Whether the event must still take submissions."""
    rank: str = ""
    """Such as `CORE A*`, or `A*` in any ranking. Here and in the next two, commas separate alternatives."""
    tag: str = ""
    dblp: str = ""
    area: str = ""
    """The name of a research area. It includes the narrower ones."""

    def select(self, events: Iterable[Event], now: datetime, names: SearchNames) -> list[Event]:
        """Return the events that meet every condition, in the order given. `names` are those of their domain."""
        candidates = (event for event in events if not self.is_open or event.next_deadline(now))
        return [event for event in candidates if all(self._checks(EventKeys(event, names), names))]

    def _checks(self, keys: EventKeys, names: SearchNames) -> Iterator[bool]:
        """Yield whether the event meets each condition that is set."""
        for key in ("area", "country", "type"):
            if name := getattr(self, key):
                yield name_key(name) in getattr(keys, key)
        for key in ("rank", "tag", "dblp"):
            if alternatives := getattr(self, key):
                yield _has_any(getattr(keys, key), alternatives)
        if self.first_day:
            yield any(day >= self.first_day.isoformat() for day in keys.days)
        if self.last_day:
            yield any(day <= self.last_day.isoformat() for day in keys.days)
        if self.topic:
            terms = _written_terms(self.topic)
            yield name_key(self.topic) in keys.area or any(_has_terms(topic, terms, names) for topic in keys.topics)
        if self.text:
            phrase = f" {' '.join(search_terms(self.text))} "
            named = {term for name in keys.names if f" {name} " in phrase for term in name.split()}
            terms = [term for term in _written_terms(self.text) if fold(term) not in named]
            yield _has_terms(keys.text + "".join(keys.topics), terms, names)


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
        area=text("area"),
    )


def _has_any(values: Iterable[str], alternatives: str) -> bool:
    """Return whether one of the values is among the comma-separated alternatives, or there are none."""
    wanted = {" ".join(text.casefold().split()) for text in (alternatives, *alternatives.split(","))} - {""}
    return not wanted or not wanted.isdisjoint(values)


def _written_terms(text: str) -> list[str]:
    return SEARCH_TERM.findall(unicodedata.normalize("NFC", text))


def _has_terms(text: str, written_terms: Iterable[str], names: SearchNames) -> bool:
    return all(_has_term(text, written, names) for written in written_terms)


def _has_term(text: str, written: str, names: SearchNames) -> bool:
    """Return whether a key's text has this word, or one that it may be the start of."""
    term = fold(written)
    if f" {term} " in text:
        return True
    if term in names.whole_words:
        return False
    # "AR" is not the start of "Architecture", but "ICS" may be that of "ICSE".
    is_abbreviation = len(written) <= _MAX_ABBREVIATION_LENGTH and all(map(str.isupper, written))
    return f" {term.upper() if is_abbreviation else term}" in text
