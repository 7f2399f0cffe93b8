"""Dates, times of day and time zones, in every language that the Turtle has words for."""

from collections.abc import Iterator

from ontoextract.recognizers.dates.clocks import attach_adjacent, read_clocks
from ontoextract.recognizers.dates.defaults import apply_distant_clocks
from ontoextract.recognizers.dates.facets import datum_of
from ontoextract.recognizers.dates.grammar import read_dates
from ontoextract.recognizers.dates.ranges import join_ranges
from ontoextract.recognizers.dates.revisions import collapse_revisions
from ontoextract.recognizers.dates.tokens import Tokens
from ontoextract.recognizers.scene import Arguments, Datum, Scene

__all__ = ["find_dates", "find_times"]


def find_dates(scene: Scene, arguments: Arguments) -> list[Datum]:
    """Each date, range or chain of revised dates. The arguments `general` and `heading` announce a default clock."""
    tokens = Tokens(scene)
    dates = read_dates(tokens)
    loose_clocks = attach_adjacent(tokens, dates, read_clocks(tokens, dates))
    dates = collapse_revisions(tokens, join_ranges(tokens, dates))
    apply_distant_clocks(scene, arguments, dates, loose_clocks)
    return [datum_of(reading) for reading in dates]


def find_times(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each time of day, or stretch between two."""
    tokens = Tokens(scene)
    for clock in read_clocks(tokens, read_dates(tokens)):
        if clock.time is not None:
            facets = {"value": f"{clock.time:%H:%M}"}
            if clock.until is not None:
                facets["end"] = f"{clock.until:%H:%M}"
            if clock.zone is not None:
                facets["zone"] = clock.zone.written
            yield Datum(clock.start, clock.end, facets)
