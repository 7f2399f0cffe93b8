"""The facets and traits that each function may give, so that a misspelt one can be told from one that is absent."""

from typing import NamedTuple


class Yield(NamedTuple):
    facets: frozenset[str]
    """Beside `value`."""
    traits: frozenset[str]


def _yield(facets: str = "", traits: str = "") -> Yield:
    return Yield(frozenset(facets.split()), frozenset(traits.split()))


_OF_NAMES = """numbered wordsBeforeHead severalLines oneWord twoWords manyWords lowerCaseStart titled joined
    pastSecondLine """ + " ".join(
    f"stopsAt{cut} past{cut}"
    for cut in ("Colon", "Comma", "LowerCase", "Line", "LineAlike", "LineApart", "LineAndJoiner")
)
_OF_LISTS = "single few many long numbers foreign links strongSeparator wordy colon"

# `hintedName` is left out: the domain names its facets.
YIELDS = {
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
