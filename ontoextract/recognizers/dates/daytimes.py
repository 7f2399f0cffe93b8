"""Times of things that happen by day, where a bare 3:30 is in the afternoon."""

import re
from collections.abc import Iterator
from datetime import time

from ontoextract.common.text import Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.clocks import read_clocks
from ontoextract.recognizers.dates.grammar import read_dates
from ontoextract.recognizers.dates.language import AND, DASH, UNTIL
from ontoextract.recognizers.dates.model import Clock
from ontoextract.recognizers.dates.tokens import DAY, DOTTED_TIME, Token, Tokens
from ontoextract.recognizers.runs import clear_of
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_FIRST_MORNING_HOUR = 8
_MOST_HOURS_TO_LOOSE_END = 4
_REACH_OF_BETWEEN = 10
_DASH_AT_WRAP = re.compile(r" ?[-–] ?\n")


def find_daytimes(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Each time of day, or stretch between two. An hour before eight with no a.m. or leading zero is after noon."""
    tokens = Tokens(scene)
    marked = {token.end for token in tokens.items if token.is_marked}
    for begins, clock in _stretches(tokens):
        is_bare = scene.page.text[clock.start] != "0" and marked.isdisjoint(range(clock.start + 1, clock.end + 1))
        if is_bare and 0 < begins.hour < _FIRST_MORNING_HOUR:
            begins = _after_noon(begins)
        facets = {"value": f"{begins:%H:%M}"}
        if (ends := clock.until) is not None:
            ends = _after_noon(ends) if ends < begins and ends.hour < 12 else ends
            facets |= {"end": f"{ends:%H:%M}"} if ends > begins else {}
        if clock.zone is not None:
            facets["zone"] = clock.zone.written
        traits = {"range": "end" in facets, "bare": is_bare, "vague": clock.needs_support}
        yield Datum(clock.start, clock.end, facets, traits)


def _stretches(tokens: Tokens) -> list[tuple[time, Clock]]:
    """Either end may be a word or a plain number, as in "noon to 1". A plain number alone is no time."""
    dates = read_dates(tokens)
    clocks = [clock for clock in read_clocks(tokens, dates) if clock.time is not None]
    numbers = {Span(token.start, token.end): hour for token in tokens.items if (hour := _loose_hour(token))}
    taken = [Span(it.start, it.end) for it in dates] + [Span(it.start, it.end) for it in clocks]
    taken.sort(key=lambda span: span.start)
    loose = [
        Clock(span.start, span.end, time=numbers[span], needs_support=True) for span in clear_of(taken, list(numbers))
    ]
    loose_starts = {clock.start for clock in loose}
    joined: list[Clock] = []
    for clock in sorted([*clocks, *loose], key=lambda clock: clock.start):
        if joined and _closes(tokens, joined[-1], clock):
            last = joined[-1]
            last.until, last.end, last.zone = clock.time, clock.end, last.zone or clock.zone
        else:
            joined.append(clock)
    return [(it.time, it) for it in joined if it.time is not None and (it.until or it.start not in loose_starts)]


def _loose_hour(token: Token) -> time | None:
    if token.kind == DAY and token.value <= 12 and not token.is_marked:
        return time(token.value)
    return token.value if token.kind == DOTTED_TIME else None


def _closes(tokens: Tokens, opening: Clock, clock: Clock) -> bool:
    if opening.time is None or clock.time is None or opening.until or clock.until:
        return False
    hours = (clock.time.hour - opening.time.hour) % 12
    if (opening.needs_support or clock.needs_support) and hours > _MOST_HOURS_TO_LOOSE_END:
        return False
    link = tokens.link(opening.end, clock.start)
    if link == AND:
        return tokens.is_announced(opening.start, WORDS.between, _REACH_OF_BETWEEN)
    return link in (DASH, UNTIL) or bool(_DASH_AT_WRAP.fullmatch(tokens.page.text, opening.end, clock.start))


def _after_noon(hour: time) -> time:
    return hour.replace(hour=hour.hour + 12)
