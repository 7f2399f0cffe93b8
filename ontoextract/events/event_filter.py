"""The filters that the browser, the calendar, the feed and the exports share."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from ontoextract.common.text import words
from ontoextract.errors import QueryError
from ontoextract.events.event import Event
from ontoextract.events.formatting import country_name, place_of

NAMES = ("q", "topic", "country", "type", "from", "until", "open")


@dataclass(frozen=True)
class Filter:
    text: str = ""
    topic: str = ""
    country: str = ""
    """A code or an English name."""
    type: str = ""
    first_day: date | None = None
    last_day: date | None = None
    is_open: bool = False

    def select(self, events: Iterable[Event], now: datetime) -> list[Event]:
        return [event for event in events if self._fits(event) and (not self.is_open or event.next_deadline(now))]

    def _fits(self, event: Event) -> bool:
        countries = (event.country, country_name(event.country)) if event.country else ()
        if self.country and self.country.casefold() not in map(str.casefold, countries):
            return False
        if self.type and "".join(words(self.type)) != event.type.casefold():
            return False
        if self.topic and not any(_holds(topic, self.topic) for topic in event.topics):
            return False
        return self._is_in_time(event) and (not self.text or _holds(_searched_text(event), self.text))

    def _is_in_time(self, event: Event) -> bool:
        """An event with no days of its own, such as a special issue, goes by its deadlines."""
        days = [day for day in (event.start, event.end) if day] or [deadline.date for deadline in event.deadlines]
        is_early = self.first_day and not any(day >= self.first_day for day in days)
        return not is_early and not (self.last_day and not any(day <= self.last_day for day in days))


def read_filter(given: Mapping[str, str]) -> Filter:
    """From the parameters of a request, by `NAMES`. Others are passed over."""

    def day(name: str) -> date | None:
        try:
            return date.fromisoformat(given[name]) if given.get(name) else None
        except ValueError:
            raise QueryError(f"'{name}' takes a day, such as 2027-03-19: '{given[name]}'") from None

    text, topic, country, type_, is_open = (
        given.get(it, "").strip() for it in ("q", "topic", "country", "type", "open")
    )
    return Filter(text, topic, country, type_, day("from"), day("until"), is_open not in ("", "0", "false", "no"))


def _searched_text(event: Event) -> str:
    return " ".join(filter(None, (event.title, event.name, event.host, event.venue, place_of(event), *event.topics)))


def _holds(text: str, wanted: str) -> bool:
    """Each wanted word starts a word of the text."""
    spaced = " " + " ".join(words(text))
    return all(f" {word}" in spaced for word in words(wanted))
