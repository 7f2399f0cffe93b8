"""The functions that Turtle can call with `ex:function`, built in or from plugins.

To add one, put a `Signature` above it and list it here.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar, cast

from ontoextract.errors import KnowledgeError
from ontoextract.recognizers.acronyms import find_acronyms
from ontoextract.recognizers.captions import find_captions
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.dates.date_finder import find_daytimes
from ontoextract.recognizers.dates.day_runs import find_day_runs
from ontoextract.recognizers.dates.typed_times import find_date_times, find_typed_times
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.organisations.organisation_finder import find_organisations, find_proper_names
from ontoextract.recognizers.other_items import find_other_items
from ontoextract.recognizers.page_features import (
    find_day_sent,
    find_headings,
    find_hinted_name,
    find_links,
    find_menu_entries,
)
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.people.person_names import find_full_names, find_person_names
from ontoextract.recognizers.phrases import find_labelled_text, find_ordinals, find_runs
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.places.countries import find_countries
from ontoextract.recognizers.proper_names import find_headlines, find_names
from ontoextract.recognizers.quantities.money import find_money
from ontoextract.recognizers.quantities.numerals import find_numerals
from ontoextract.recognizers.quantities.units import find_durations, find_quantities
from ontoextract.recognizers.scene import Completer, Recognizer
from ontoextract.recognizers.signatures import signature_of

Function = TypeVar("Function")


class FunctionRegistry(Mapping[str, Function]):
    """Functions by name: the built-in ones, then those of an entry point group.

    A plugin is imported only when Turtle calls its function, and cannot replace a built-in one.
    """

    def __init__(self, group: str, built_in: Mapping[str, Function]) -> None:
        self._group = group
        self._loaded = dict(built_in)

    @cached_property
    def _entry_points(self) -> tuple[EntryPoint, ...]:
        return tuple(entry_points(group=self._group))

    def __contains__(self, name: object) -> bool:
        return name in self._loaded or any(entry.name == name for entry in self._entry_points)

    def __getitem__(self, name: str) -> Function:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *(entry.name for entry in self._entry_points)]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, name: str) -> Function:
        entries = {entry.value: entry for entry in self._entry_points if entry.name == name}
        if not entries:
            raise KeyError(name)
        if len(entries) > 1:
            plugins = ", ".join(sorted(entries))
            raise KnowledgeError(f"the function '{name}' is offered more than once: {plugins}. Uninstall all but one")
        (entry,) = entries.values()
        try:
            return cast(Function, entry.load())
        except Exception as error:
            raise KnowledgeError(f"the function '{name}' cannot be loaded from {entry.value}: {error!r}") from error


_BUILT_IN: dict[str, Recognizer] = {
    "acronyms": find_acronyms,
    "captions": find_captions,
    "countries": find_countries,
    "dates": find_dates,
    "dateTimes": find_date_times,
    "dayRuns": find_day_runs,
    "daySent": find_day_sent,
    "daytimes": find_daytimes,
    "durations": find_durations,
    "entries": find_labelled_text,
    "fullNames": find_full_names,
    "headings": find_headings,
    "headlines": find_headlines,
    "hintedName": find_hinted_name,
    "links": find_links,
    "lists": find_lists,
    "menuEntries": find_menu_entries,
    "money": find_money,
    "names": find_names,
    "numerals": find_numerals,
    "ordinals": find_ordinals,
    "organisations": find_organisations,
    "people": find_people,
    "personNames": find_person_names,
    "otherItems": find_other_items,
    "places": find_places,
    "properNames": find_proper_names,
    "quantities": find_quantities,
    "runs": find_runs,
    "times": find_times,
    "typedTimes": find_typed_times,
}
_BUILT_IN_COMPLETERS: dict[str, Completer] = {"enumeration": complete_enumeration}

RECOGNIZERS = FunctionRegistry("ontoextract.recognizers", _BUILT_IN)
COMPLETERS = FunctionRegistry("ontoextract.completers", _BUILT_IN_COMPLETERS)

SIGNATURES = {
    name: signature
    for name, function in (_BUILT_IN | _BUILT_IN_COMPLETERS).items()
    if (signature := signature_of(function))
}
"""What the built-in functions declare."""
