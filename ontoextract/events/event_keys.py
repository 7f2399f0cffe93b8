"""The values of an event in the form in which filters compare them."""

from collections.abc import Iterable
from functools import cached_property

from ontoextract.common.text import SEARCH_TERM, fold, search_terms
from ontoextract.events.event import Event
from ontoextract.events.formatting import format_place
from ontoextract.events.search_names import SearchNames

_KEYS = ("text", "topics", "names", "area", "country", "type", "rank", "tag", "dblp", "days")


class EventKeys:
    """The keys of one event. Each is computed when a filter first needs it."""

    def __init__(self, event: Event, names: SearchNames) -> None:
        self._event = event
        self._names = names

    def as_json(self) -> dict[str, object]:
        """Return all the keys, for `event-filters.js`. With them is the moment at which the call closes."""
        deadlines = self._event.call_deadlines
        closes = deadlines[-1].closes.isoformat() if deadlines and self._event.status != "cancelled" else None
        return {key: getattr(self, key) for key in _KEYS} | {"closes": closes}

    @cached_property
    def text(self) -> str:
        """The words of its acronym, name, host, venue, place and years."""
        event = self._event
        years = [event.year, *(day.year for day in (event.start, event.end) if day)]
        if not any(years):
            years = [deadline.date.year for deadline in event.deadlines]
        parts = (event.title, event.name, event.host, event.venue, format_place(event), *years)
        return _searchable(" ".join(str(part) for part in parts if part))

    @cached_property
    def topics(self) -> list[str]:
        """The words of each topic."""
        return [_searchable(topic) for topic in self._event.topics]

    @cached_property
    def names(self) -> list[str]:
        """The phrases that find it though it may not have their words: the names of its country and its areas."""
        event = self._event
        areas = (*self._names.areas(event.areas), *self._names.areas_named_in(event.name or ""))
        names = [name for area in areas for name in area.names]
        if event.country:
            names += self._names.of_country(event.country)
        return sorted({" ".join(search_terms(name)) for name in names})

    @cached_property
    def area(self) -> list[str]:
        return name_keys(name for area in self._names.areas(self._event.areas) for name in area.names)

    @cached_property
    def country(self) -> list[str]:
        code = self._event.country
        return name_keys([code, *self._names.of_country(code)]) if code else []

    @cached_property
    def type(self) -> list[str]:
        return [name_key(self._event.type)]

    @cached_property
    def rank(self) -> list[str]:
        """Each rank, with and without the name of its ranking."""
        return [key.casefold() for rank in self._event.ranks for key in (rank, rank.rpartition(" ")[2])]

    @cached_property
    def tag(self) -> list[str]:
        return [tag.casefold() for tag in self._event.tags]

    @cached_property
    def dblp(self) -> list[str]:
        key = (self._event.dblp or "").casefold()
        return [key, key.rpartition("/")[2]] if key else []

    @cached_property
    def days(self) -> list[str]:
        """Its first and last day in ISO form, or else those of its deadlines, or else those of its year."""
        event = self._event
        if days := [day for day in (event.start, event.end) if day] or [due.date for due in event.deadlines]:
            return [min(days).isoformat(), max(days).isoformat()]
        return [f"{event.year:04}-01-01", f"{event.year:04}-12-31"] if event.year else []


def name_key(name: str) -> str:
    """Return the form that all spellings of a name share: `U.S.A.` and `usa` both give `usa`."""
    return "".join(search_terms(name))


def name_keys(names: Iterable[str]) -> list[str]:
    return sorted(set(map(name_key, names)))


def _searchable(text: str) -> str:
    """Return a text's terms between spaces. One with a capital after its first letter is also given in capitals."""
    acronyms = (fold(term).upper() for term in SEARCH_TERM.findall(text) if term[1:] != term[1:].lower())
    return f" {' '.join(dict.fromkeys((*search_terms(text), *acronyms)))} "
