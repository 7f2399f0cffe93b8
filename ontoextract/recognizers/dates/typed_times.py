"""Give times of day their XSD datatype, alone or joined to a day."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, time

from pyoxigraph import Literal

from ontoextract.common.text import Span
from ontoextract.page.model import Role, Sentences
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Side, Unanchored, Value
from ontoextract.recognizers.signatures import Signature

_MAX_DISTANCE = 80


@Signature(
    "Times of day whose value and `facet:end` are an `xsd:time`.",
    required={"time": "The times, as `HH:MM`."},
    traits={"range": "It has an end."},
    passes_on="time",
)
def find_typed_times(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    for clock in scene.find(arguments["time"]):
        written = {name: str(clock.facets[name]) for name in ("value", "end") if name in clock.facets}
        typed = {name: Literal(str(time.fromisoformat(text)), datatype=XSD.time) for name, text in written.items()}
        yield replace(clock, facets={**clock.facets, **typed}, traits={**clock.traits, "range": "end" in typed})


@Signature(
    "The first day of each date with the nearest time, as an `xsd:dateTime`.",
    required={"date": "The dates.", "time": "The times, each an `xsd:time`."},
    facets={"end": "The last day with the end of a range of times."},
    traits={
        "range": "The time has an end.",
        "yearless": "The page leaves out its year.",
        "struck": "The date is struck out.",
        "apart": "The time is not written as a part of the date.",
    },
)
def find_date_times(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """The time is in the date's sentence, or else on a neighbouring line that has no date of its own."""
    sentences = Sentences(scene.page)
    for day in scene.find(arguments["date"]):
        if day.traits.get("vague") or day.traits.get("monthOnly"):
            continue
        clocks = scene.within(arguments["time"], sentences.around(day)) or _times_beside(scene, arguments, day)
        clock = min(clocks, key=lambda clock: _distance(day, clock), default=None)
        if clock and _distance(day, clock) <= _MAX_DISTANCE:
            yield _joined(day, clock)


def _times_beside(scene: Scene, arguments: Arguments, day: Datum) -> Sequence[Datum]:
    index, blocks = scene.page.index_at(day.start), scene.page.blocks
    for line in (*blocks[index + 1 : index + 2], *blocks[max(index - 1, 0) : index]):
        is_free = Role.MARKUP not in (line.role, blocks[index].role) and not scene.within(arguments["date"], line)
        if is_free and (clocks := scene.within(arguments["time"], line)):
            return clocks
    return ()


def _distance(first: Span, second: Span) -> int:
    return max(first.start - second.end, second.start - first.end, 0)


def _joined(day: Datum, clock: Datum) -> Datum:
    facets: dict[str, Value] = {}
    offset = day.facets.get("offset", "") if day.overlaps(clock) else ""
    for name, day_name in (("value", "firstDay"), ("end", "lastDay")):
        on, at = day.facets.get(day_name), clock.facets.get(name)
        if isinstance(on, Literal) and isinstance(at, Literal):
            facets[name] = Literal(f"{on.value}T{at.value}{offset}", datatype=XSD.dateTime)
    traits = {
        "range": "end" in clock.facets,
        "yearless": day.traits.get("yearless", 0),
        "struck": day.traits.get("struck", 0),
        "apart": not day.overlaps(clock),
    }
    unanchored = _YearlessMoment(day.unanchored, clock) if day.unanchored else None
    return replace(day, facets=facets, traits=traits, unanchored=unanchored)


@dataclass(frozen=True)
class _YearlessMoment:
    """A day without a year and its time, which implements `Unanchored`."""

    day: Unanchored
    clock: Datum

    def anchored(self, day: date, side: Side) -> Datum:
        return _joined(self.day.anchored(day, side), self.clock)
