"""Merge a time or zone that was struck out or replaced with the one in force."""

from bisect import bisect_left
from itertools import pairwise

from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import ARROW, COMMA, OF, SPACE
from ontoextract.recognizers.dates.date_tokens import DateTokens
from ontoextract.recognizers.dates.date_values import ClockTime, DateExpression
from ontoextract.recognizers.span_tools import include_closing_bracket

_MAX_GAP_CHARACTERS = 60


def merge_revised_times(tokens: DateTokens, dates: list[DateExpression], clocks: list[ClockTime]) -> list[ClockTime]:
    """Replace each chain of times that revise one another with the time that is in force."""
    starts = [expression.start for expression in dates]
    chains: list[list[ClockTime]] = []
    for clock in clocks:
        if chains and _share_date(tokens, starts, chains[-1][-1], clock) and _revises(tokens, chains[-1][-1], clock):
            chains[-1].append(clock)
        else:
            chains.append([clock])
    return [chain[0] if len(chain) == 1 else _in_force(tokens, chain) for chain in chains]


def _share_date(tokens: DateTokens, starts: list[int], earlier: ClockTime, later: ClockTime) -> bool:
    """Return whether no date parts the times, and the later one does not lead a second date of their line."""
    index = bisect_left(starts, earlier.end)
    if index == len(starts):
        return True
    if starts[index] < later.start:
        return False
    follows_date = index > 0 and starts[index - 1] >= tokens.page.block_at(earlier.start).start
    return not follows_date or tokens.connector(later.end, starts[index]) not in (SPACE, COMMA, OF)


def _revises(tokens: DateTokens, earlier: ClockTime, later: ClockTime) -> bool:
    gap = Span(earlier.end, later.start)
    text = tokens.page[gap]
    if len(text) > _MAX_GAP_CHARACTERS or "\t" in text:
        return False
    if earlier.is_struck != later.is_struck and _is_filler(tokens, gap):
        return earlier.is_struck or "\n" not in text
    return "\n" not in text and _says_which_holds(tokens, gap) is not None


def _says_which_holds(tokens: DateTokens, gap: Span) -> str | None:
    """Return "earlier" or "later" if the text between two times says that this one replaces the other."""
    if tokens.connector(gap.start, gap.end) == ARROW:
        return "later"
    for concept, holds in ((WORDS.formerly, "earlier"), (WORDS.revision, "later")):
        mentions = tokens.scene.within(concept, gap)
        if mentions and _is_filler(tokens, Span(mentions[-1].end, gap.end)):
            return holds
    return None


def _is_filler(tokens: DateTokens, span: Span) -> bool:
    """Return whether the span has only words that lead to a time or to a revision."""
    known = [*tokens.scene.within(WORDS.revisionOrFiller, span), *tokens.scene.within(WORDS.timeLink, span)]
    words = WORD.finditer(tokens.page.text, span.start, span.end)
    return all(any(mention.start <= word.start() < mention.end for mention in known) for word in words)


def _in_force(tokens: DateTokens, chain: list[ClockTime]) -> ClockTime:
    """Return the time and zone that hold. An old zone stays if there is no new one; an old hour only without a zone."""
    old = [clock for clock in chain if clock.is_struck]
    for earlier, later in pairwise(chain):
        if earlier.is_struck == later.is_struck:
            holds = _says_which_holds(tokens, Span(earlier.end, later.start))
            old.append(later if holds == "earlier" else earlier)
    current = [clock for clock in chain if clock not in old] or chain[-1:]
    timed = [*current, *(clock for clock in old if not clock.zone)]
    return ClockTime(
        chain[0].start,
        include_closing_bracket(tokens.page.text, chain[0].start, chain[-1].end),
        time=next((clock.time for clock in timed if clock.time is not None), None),
        zone=next((clock.zone for clock in [*current, *old] if clock.zone), None),
        is_struck=all(clock.is_struck for clock in chain),
    )
