"""The functions that Turtle may call with `ex:function`."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import NamedTuple, TypeVar, cast

from ontoextract.errors import KnowledgeError
from ontoextract.recognizers.acronyms import find_acronyms
from ontoextract.recognizers.dates import find_dates, find_times
from ontoextract.recognizers.dates.date_finder import find_daytimes
from ontoextract.recognizers.lists import complete_enumeration, find_lists
from ontoextract.recognizers.page_features import find_day_sent, find_hinted_name, find_links, find_menu_entries
from ontoextract.recognizers.people import find_people
from ontoextract.recognizers.people.person_names import find_person_names
from ontoextract.recognizers.phrases import find_labelled_text, find_ordinals, find_runs
from ontoextract.recognizers.places import find_places
from ontoextract.recognizers.proper_names import find_headlines, find_names
from ontoextract.recognizers.scene import Completer, Recognizer

Function = TypeVar("Function")


class Functions(Mapping[str, Function]):
    """Ours, then those of an entry point group. A package is imported only when Turtle calls its function."""

    def __init__(self, group: str, own: Mapping[str, Function]) -> None:
        self._group = group
        self._loaded = dict(own)

    @cached_property
    def _offered(self) -> tuple[EntryPoint, ...]:
        return tuple(entry_points(group=self._group))

    def __contains__(self, name: object) -> bool:
        return name in self._loaded or any(entry.name == name for entry in self._offered)

    def __getitem__(self, name: str) -> Function:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *(entry.name for entry in self._offered)]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, name: str) -> Function:
        entries = {entry.value: entry for entry in self._offered if entry.name == name}
        if not entries:
            raise KeyError(name)
        if len(entries) > 1:
            raise KnowledgeError(f"the function '{name}' is offered more than once: {', '.join(sorted(entries))}")
        (entry,) = entries.values()
        try:
            return cast(Function, entry.load())
        except Exception as error:
            raise KnowledgeError(f"the function '{name}' cannot be loaded from {entry.value}: {error!r}") from error


class Outputs(NamedTuple):
    facets: frozenset[str]
    """Beside `value`."""
    traits: frozenset[str]


def _yield(facets: str = "", traits: str = "") -> Outputs:
    return Outputs(frozenset(facets.split()), frozenset(traits.split()))


_OF_NAMES = """numbered wordsBeforeHead severalLines oneWord twoWords manyWords lowerCaseStart titled joined
    pastSecondLine """ + " ".join(
    f"stopsAt{cut} past{cut}"
    for cut in ("Colon", "Comma", "LowerCase", "Line", "LineAlike", "LineApart", "LineAndJoiner")
)
_OF_LISTS = "single few many long numbers foreign links strongSeparator wordy colon"

# `hintedName` is left out: the domain names its facets.
DECLARED_OUTPUTS = {
    "acronyms": _yield(
        "year", "withYear withNumber plainWord ordinaryWord mixedCase hyphenated twoLetters longWord joint twoWords"
    ),
    "dates": _yield(
        "firstDay lastDay year opens approximate replaces offset instant timeInferred time zone",
        "range long yearless numeric vague monthOnly struck revised timed weekday",
    ),
    "daySent": _yield(),
    "daytimes": _yield("end zone", "range bare vague"),
    "entries": _yield(traits="below"),
    "enumeration": _yield(traits=f"{_OF_LISTS} direct"),
    "headlines": _yield(traits=f"{_OF_NAMES} startsLine"),
    "links": _yield(traits="spelledOut"),
    "lists": _yield(
        traits=f"""{_OF_LISTS} cued cuedEarlier hinted invited foreignLeadIn underCue caption dangling distant grouped
        runningText bullets cells bareLines cards"""
    ),
    "menuEntries": _yield(traits="withinPage namesPage"),
    "names": _yield(traits=f"{_OF_NAMES} fromLineAbove cutBefore"),
    "ordinals": _yield(traits="dotted roman"),
    "people": _yield(
        "role affiliation",
        "affiliated atBody titled inCompany captioned labelled following introduced inSentence signed",
    ),
    "personNames": _yield(
        traits="titled givenName initial surnameOnly long ordinaryWords surnameAgain cutBefore cutAfter"
    ),
    "places": _yield(
        "city country geonames", "city unlisted large countryStated regionStated inOrganisation commonWord"
    ),
    "runs": _yield(),
    "times": _yield("end zone"),
}


_OWN: dict[str, Recognizer] = {
    "acronyms": find_acronyms,
    "dates": find_dates,
    "daySent": find_day_sent,
    "daytimes": find_daytimes,
    "entries": find_labelled_text,
    "headlines": find_headlines,
    "hintedName": find_hinted_name,
    "links": find_links,
    "lists": find_lists,
    "menuEntries": find_menu_entries,
    "names": find_names,
    "ordinals": find_ordinals,
    "people": find_people,
    "personNames": find_person_names,
    "places": find_places,
    "runs": find_runs,
    "times": find_times,
}

RECOGNIZERS = Functions("ontoextract.recognizers", _OWN)
COMPLETERS = Functions[Completer]("ontoextract.completers", {"enumeration": complete_enumeration})
