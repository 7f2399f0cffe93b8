"""Dates that replace one another, collapsed into the one in force."""

import re
from dataclasses import replace
from itertools import pairwise

from ontoextract.common.text import WORD, Span
from ontoextract.page.model import Block
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import AND, ARROW, COMMA, DASH, SLASH, UNTIL
from ontoextract.recognizers.dates.date_tokens import Tokens
from ontoextract.recognizers.dates.date_values import Day, Reading, nearest_year, wraps
from ontoextract.recognizers.span_tools import close_bracket

_REACH_OF_BETWEEN = 20

_LONGEST_GAP = 70
_REACH_OF_FORMERLY = 30
_MOST_OTHER_WORDS = 2
"""Beside a revision word, as in "paper submission extended to"."""
_PARTS_STATEMENTS = re.compile(r"[;|•·&+]|\.\s")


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


def collapse_revisions(tokens: Tokens, dates: list[Reading]) -> list[Reading]:
    chains: list[list[Reading]] = []
    for reading in dates:
        if chains and _revises(tokens, chains[-1][-1], reading):
            chains[-1].append(reading)
        else:
            chains.append([reading])
    return [chain[0] if len(chain) == 1 else _collapse(tokens, chain) for chain in chains]


def _revises(tokens: Tokens, earlier: Reading, later: Reading) -> bool:
    gap = Span(earlier.end, later.start)
    if gap.end - gap.start > _LONGEST_GAP:
        return False
    text = tokens.page[gap]
    is_said = bool(tokens.scene.within(WORDS.revision, gap)) or tokens.link(gap.start, gap.end) == ARROW
    if "\n" in text:
        return _revises_in_next_block(tokens, earlier, later)
    others = 0 if tokens.link(gap.start, gap.end) == ARROW else _other_words(tokens, gap)
    if others > (_MOST_OTHER_WORDS if is_said and _leads_up_to(tokens, gap) else 0):
        return False
    if "\t" in text:
        return earlier.is_struck != later.is_struck and not _have_different_headers(tokens, earlier, later)
    if is_said or earlier.is_struck or later.is_struck:
        return True
    is_alike = earlier.is_range == later.is_range and not earlier.is_vague and not later.is_vague
    return is_alike and not _PARTS_STATEMENTS.search(text) and not WORD.search(text)


def _leads_up_to(tokens: Tokens, gap: Span) -> bool:
    """Whether the gap ends in a revision word, and so is not the label of another date."""
    mentions = tokens.scene.within(WORDS.revision, gap)
    return bool(mentions) and ":" not in tokens.page[gap] and not _other_words(tokens, Span(mentions[-1].end, gap.end))


def _revises_in_next_block(tokens: Tokens, earlier: Reading, later: Reading) -> bool:
    page = tokens.page
    above, below = page.block_at(earlier.end - 1), page.block_at(later.start)
    if not earlier.is_struck or below.start != above.end + 1 or below.name or below.end - later.end > _LONGEST_GAP:
        return False
    is_bare = not _other_words(tokens, Span(earlier.end, later.start))
    return is_bare and not _other_words(tokens, Span(later.end, below.end))


def _other_words(tokens: Tokens, span: Span) -> int:
    """How many words of the span neither speak of a revision nor accompany such words."""
    count, position = 0, span.start
    for mention in tokens.scene.within(WORDS.revisionOrFiller, span):
        count += len(WORD.findall(tokens.page.text, position, mention.start))
        position = mention.end
    return count + len(WORD.findall(tokens.page.text, position, span.end))


def _have_different_headers(tokens: Tokens, one: Reading, other: Reading) -> bool:
    row = tokens.page.block_at(one.start)
    headers = [column_header(row, reading.start) for reading in (one, other)]
    names = {tokens.page[header] for header in headers if header and header.end > header.start}
    return len(names) > 1


def column_header(row: Block, offset: int) -> Span | None:
    return next((cell.header for cell in row.cells if cell.start <= offset < cell.end), None)


def _collapse(tokens: Tokens, chain: list[Reading]) -> Reading:
    _share_years(chain)
    versions = [chain[0], *(new for old, new in pairwise(chain) if not _is_conversion(old, new))]
    standing = [reading for reading in versions if not reading.is_struck]
    current = [reading for reading in standing if not _is_called_former(tokens, chain[0], reading)] or standing
    winner = max(current, key=lambda reading: reading.last.on_calendar) if current else versions[-1]
    for other in reversed(versions):
        winner.borrow_clock(other)
    replaced = dict.fromkeys(reading.last for reading in versions if reading.last != winner.last)
    end = close_bracket(tokens.page.text, chain[0].start, chain[-1].end)
    return replace(winner, start=chain[0].start, end=end, replaces=tuple(replaced))


def _share_years(chain: list[Reading]) -> None:
    known = next((reading.last for reading in reversed(chain) if reading.last.year), None)
    for reading in reversed(chain):
        if reading.last.year:
            known = reading.last
        elif known:
            reading.set_year(nearest_year(reading.last, known) - wraps(reading.first, reading.last))


def _is_conversion(one: Reading, other: Reading) -> bool:
    """Whether the second only gives the same moment in another zone."""
    if not one.zone or not other.zone or one.is_struck != other.is_struck:
        return False
    return one.zone.rules != other.zone.rules and abs((other.last.on_calendar - one.last.on_calendar).days) <= 1


def _is_called_former(tokens: Tokens, opening: Reading, reading: Reading) -> bool:
    mentions = tokens.scene.within(
        WORDS.formerly, Span(max(reading.start - _REACH_OF_FORMERLY, opening.end), reading.start)
    )
    return bool(mentions) and not _other_words(tokens, Span(mentions[-1].end, reading.start))
