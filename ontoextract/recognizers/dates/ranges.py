"""Two dates that are the ends of one range."""

from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.language import AND, COMMA, DASH, SLASH, UNTIL
from ontoextract.recognizers.dates.model import Day, Reading, wraps
from ontoextract.recognizers.dates.tokens import Tokens

_REACH_OF_BETWEEN = 20


def join_ranges(tokens: Tokens, dates: list[Reading]) -> list[Reading]:
    joined: list[Reading] = []
    for reading in dates:
        if joined and _is_range(tokens, joined[-1], reading):
            _extend(joined[-1], reading)
        else:
            joined.append(reading)
    return [reading for reading in joined if not reading.needs_partner]


def _is_range(tokens: Tokens, opening: Reading, closing: Reading) -> bool:
    if opening.is_struck != closing.is_struck:
        return False
    link = tokens.link(opening.end, closing.start)
    if opening.needs_partner or closing.needs_partner:
        if opening.is_vague != closing.is_vague or (opening.needs_partner and closing.needs_partner):
            return False
        return link in (DASH, UNTIL) or (link == SLASH and opening.is_vague)
    if link in (DASH, UNTIL) and not opening.is_range and not closing.is_range:
        return True
    if link == AND and tokens.is_announced(opening.start, WORDS.between, _REACH_OF_BETWEEN):
        return True
    if link == SLASH and tokens.page.block_at(opening.start).name:
        return True  # an ISO 8601 interval
    return link in (AND, COMMA, DASH, SLASH) and _is_next_day(opening, closing, link)


def _is_next_day(opening: Reading, closing: Reading, link: str) -> bool:
    """Whether a list of days runs on, as it does into a new month."""
    if opening.is_vague or closing.is_vague or opening.zone or (link != AND and opening.last.year):
        return False
    first, last = _with_years(opening.last, closing.first)
    return (last.on_calendar - first.on_calendar).days == 1


def _extend(opening: Reading, closing: Reading) -> None:
    opening.first, opening.last = _with_years(opening.first, closing.last)
    opening.end = closing.end
    opening.time, opening.zone = closing.time, closing.zone or opening.zone
    opening.is_vague |= closing.is_vague
    opening.is_month_only &= closing.is_month_only
    opening.needs_partner = False
    opening.doubt = opening.doubt or closing.doubt


def _with_years(first: Day, last: Day) -> tuple[Day, Day]:
    if first.year is None and last.year is not None:
        return first.in_year(last.year - wraps(first, last)), last
    if last.year is None and first.year is not None:
        return first, last.in_year(first.year + wraps(first, last))
    return first, last
