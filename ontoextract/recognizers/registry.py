"""The functions that Turtle can call with `ex:function`, built in or from plugins, and what each one outputs."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import NamedTuple, TypeVar, cast

from ontoextract.errors import KnowledgeError
from ontoextract.recognizers.acronyms import find_acronyms
from ontoextract.recognizers.captions import find_captions
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.dates.date_finder import find_daytimes
from ontoextract.recognizers.dates.day_runs import find_day_runs
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.other_items import find_other_items
from ontoextract.recognizers.page_features import (
    find_day_sent,
    find_headings,
    find_hinted_name,
    find_links,
    find_menu_entries,
)
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.people.person_names import find_person_names
from ontoextract.recognizers.phrases import find_labelled_text, find_ordinals, find_runs
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.proper_names import find_headlines, find_names
from ontoextract.recognizers.scene import Completer, Recognizer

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


class Outputs(NamedTuple):
    """The facets and traits that a function can output. `domain check` uses them to detect misspellings."""

    facets: frozenset[str]
    """Apart from `value`, which every function outputs."""
    traits: frozenset[str]


def _outputs(facets: str = "", traits: str = "") -> Outputs:
    return Outputs(frozenset(facets.split()), frozenset(traits.split()))


_NAME_TRAITS = """numbered wordsBeforeHead severalLines oneWord twoWords manyWords lowerCaseStart titled joined
    pastSecondLine """ + " ".join(
    f"stopsAt{cut} past{cut}"
    for cut in ("Colon", "Comma", "Mark", "LowerCase", "Line", "LineAlike", "LineApart", "LineAndJoiner")
)
_LIST_TRAITS = "single few many long numbers foreign links strongSeparator wordy colon"

# `hintedName` is left out, because the domain chooses its facets.
DECLARED_OUTPUTS = {
    "acronyms": _outputs(
        "year",
        """withYear withNumber afterNumber plainWord ordinaryWord mixedCase hyphenated twoLetters longWord joint
        twoWords usualForm fragment namesPage namesSite""",
    ),
    "captions": _outputs(traits="generic inAddress selfLink leading"),
    "dates": _outputs(
        "firstDay lastDay year opens approximate replaces offset instant timeInferred time zone",
        """range long yearless numeric vague monthOnly struck revised advanced withdrawn counted timed weekday
        opensLine newestFirst""",
    ),
    "dayRuns": _outputs(traits="opensRun closesRun"),
    "daySent": _outputs(),
    "daytimes": _outputs("end zone", "range bare vague"),
    "entries": _outputs(traits="below"),
    "enumeration": _outputs(traits=f"{_LIST_TRAITS} direct"),
    "headings": _outputs(),
    "headlines": _outputs(traits=f"{_NAME_TRAITS} startsLine"),
    "links": _outputs("page", "spelledOut"),
    "lists": _outputs(
        traits=f"""{_LIST_TRAITS} cued cuedEarlier hinted invited foreignLeadIn underCue caption dangling distant
        grouped runningText bullets cells bareLines cards"""
    ),
    "menuEntries": _outputs(traits="withinPage namesPage"),
    "names": _outputs(traits=f"{_NAME_TRAITS} fromLineAbove cutBefore aroundAcronym"),
    "ordinals": _outputs(traits="dotted roman"),
    "people": _outputs(
        "role roles affiliation country",
        "affiliated atBody titled inCompany captioned labelled nested following introduced inSentence signed",
    ),
    "personNames": _outputs(
        traits="titled givenName initial surnameOnly long ordinaryWords surnameAgain cutBefore cutAfter"
    ),
    "otherItems": _outputs(),
    "places": _outputs(
        "city country geonames", "city unlisted large countryStated regionStated inOrganisation commonWord landmark"
    ),
    "runs": _outputs(),
    "times": _outputs("end zone"),
}


_BUILT_IN: dict[str, Recognizer] = {
    "acronyms": find_acronyms,
    "captions": find_captions,
    "dates": find_dates,
    "dayRuns": find_day_runs,
    "daySent": find_day_sent,
    "daytimes": find_daytimes,
    "entries": find_labelled_text,
    "headings": find_headings,
    "headlines": find_headlines,
    "hintedName": find_hinted_name,
    "links": find_links,
    "lists": find_lists,
    "menuEntries": find_menu_entries,
    "names": find_names,
    "ordinals": find_ordinals,
    "people": find_people,
    "personNames": find_person_names,
    "otherItems": find_other_items,
    "places": find_places,
    "runs": find_runs,
    "times": find_times,
}

RECOGNIZERS = FunctionRegistry("ontoextract.recognizers", _BUILT_IN)
COMPLETERS = FunctionRegistry[Completer]("ontoextract.completers", {"enumeration": complete_enumeration})
