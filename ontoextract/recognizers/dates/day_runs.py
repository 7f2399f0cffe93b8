"""The recognizer for runs of consecutive days that a page names one by one, as a timetable's headings do."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from ontoextract.recognizers.scene import Arguments, Datum, Scene
from ontoextract.recognizers.signatures import Signature

_ANY_MIDYEAR = date(2002, 7, 1)


@Signature(
    "The dates whose day before or day after the page names too.",
    required={"days": "The dates to look among."},
    traits={
        "opensRun": "It is the first day of a run.",
        "closesRun": "It is the last day of a run.",
    },
    passes_on="days",
)
def find_day_runs(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Years are ignored, since a page often gives them for only some of its days."""
    numbered = [(datum, number) for datum in scene.find(arguments["days"]) if (number := _day_of_year(datum))]
    numbers = {number for _, number in numbered}
    for datum, number in numbered:
        opens, closes = number - 1 not in numbers, number + 1 not in numbers
        if not (opens and closes):
            yield replace(datum, traits={**datum.traits, "opensRun": opens, "closesRun": closes})


def _day_of_year(datum: Datum) -> int | None:
    """Return the day's number in a year of 365 days, or None if that year has no such day."""
    if datum.unanchored:
        datum = datum.unanchored.anchored(_ANY_MIDYEAR, "around")
    try:
        return date.fromisoformat(f"{_ANY_MIDYEAR.year}{datum.text[4:]}").timetuple().tm_yday
    except ValueError:
        return None
