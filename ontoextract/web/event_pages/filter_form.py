"""The state of the front page's filters: what each control offers, and what it shows for an address."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from ontoextract.events.catalog import commonest_topics
from ontoextract.events.event import Event
from ontoextract.events.event_filter import FILTER_PARAMETERS, parse_filter
from ontoextract.events.event_keys import name_key, name_keys
from ontoextract.events.formatting import country_name, format_identifier
from ontoextract.events.search_names import SearchNames
from ontoextract.store.snapshots.pointer import Snapshot
from ontoextract.web.pages.rendering import TemplateContext

_MAX_SUGGESTED_TOPICS = 100


class Choice(NamedTuple):
    """An option of a menu."""

    value: str
    label: str
    keys: Collection[str] = ()
    """The `name_key` of each other value that selects the same events."""


class FilterForm:
    """The form for the events of one snapshot."""

    def __init__(self, snapshot: Snapshot, events: Collection[Event], names: SearchNames) -> None:
        areas = names.areas({area for event in events for area in event.areas})
        countries = sorted({event.country for event in events if event.country}, key=country_name)
        types = sorted({event.type for event in events})
        ranks = sorted({rank for event in events for rank in event.ranks})
        tags = sorted({tag for event in events for tag in event.tags}, key=str.casefold)
        self._menus = {
            "area": [Choice(area.label, area.label, name_keys(area.names)) for area in areas],
            "country": [
                Choice(code, country_name(code), name_keys([code, *names.of_country(code)])) for code in countries
            ],
            "type": [Choice(type_, format_identifier(type_), [name_key(type_)]) for type_ in types],
            "rank": [Choice(rank, rank) for rank in ranks],
            "tag": [Choice(tag, tag) for tag in tags],
            "dblp": [],
        }
        self._topics = sorted(commonest_topics(snapshot, _MAX_SUGGESTED_TOPICS))

    def context(self, parameters: Mapping[str, str]) -> TemplateContext:
        """Return the variables of `filter-form.html`. `filters` has each parameter as its control would send it."""
        event_filter = parse_filter(parameters)
        filters = {name: parameters.get(name, "").strip() for name in FILTER_PARAMETERS} | {
            "open": "1" if event_filter.is_open else "",
            "from": str(event_filter.first_day or ""),
            "until": str(event_filter.last_day or ""),
        }
        menus = dict(self._menus)
        for name, choices in self._menus.items():
            if not (value := filters[name]):
                continue
            if choice := next((choice for choice in choices if _is_meant(choice, value)), None):
                filters[name] = choice.value
            else:  # A value that the menu lacks still filters the list, so it must be seen.
                menus[name] = [*choices, Choice(value, value)]
        return {"filters": filters, "menus": menus, "topics": self._topics}


def _is_meant(choice: Choice, value: str) -> bool:
    return value.casefold() == choice.value.casefold() or name_key(value) in choice.keys
