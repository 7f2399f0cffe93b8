"""Join neighbouring dates: the two ends of a range, and a chain of revisions, of which one is in force."""

import re
from dataclasses import replace
from itertools import pairwise

from pyoxigraph import NamedNode

from ontoextract.common.sentences import Abbreviations, sentence_end
from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_labels import DateLabels, column_header
from ontoextract.recognizers.dates.date_language import AND, ARROW, BAR, COMMA, DASH, SLASH, SPACE, UNTIL
from ontoextract.recognizers.dates.date_tokens import DateTokens
from ontoextract.recognizers.dates.date_values import DateExpression, WrittenDay, nearest_year, years_crossed
from ontoextract.recognizers.span_tools import include_closing_bracket

_MAX_BETWEEN_DISTANCE = 20
_MAX_DAYS_ALONG_ARROW = 6
_LABEL_MARK = re.compile(r"[:\t]")

_MAX_GAP_CHARACTERS = 70
_MAX_FORMERLY_DISTANCE = 30
_MAX_WORDS_IN_PLACEHOLDER = 5
_CELLS_OF_LABEL_OLD_AND_NEW = 3
_MAX_CONTRAST_CHARACTERS = 14
_MAX_OTHER_WORDS = 2
"""Apart from a revision word, as in "paper submission extended to"."""
_REMARKS = re.compile(r"\)?(?: ?[(\[][^()\[\]\n\t]{1,60}[)\]])+")
_FULL_STOP = sentence_end(".", abbreviations=Abbreviations.NONE, needs_capital=False)
_STATEMENT_SEPARATOR = re.compile(f"[;|•·&+]|{_FULL_STOP.pattern}")


def join_ranges(labels: DateLabels, dates: list[DateExpression]) -> list[DateExpression]:
    """Merge the dates that are the ends of a range, and drop those that are dates only in a range."""
    joined: list[DateExpression] = []
    for expression in dates:
        if joined and _is_range(labels, joined[-1], expression):
            _extend(joined[-1], expression)
        elif len(joined) > 1 and _replaces_end_of_range(labels.tokens, joined[-2], joined[-1], expression):
            joined.pop()
            _extend(joined[-1], expression)
        else:
            joined.append(expression)
    return [expression for expression in joined if not expression.only_in_range]


def _replaces_end_of_range(
    tokens: DateTokens, opening: DateExpression, old: DateExpression, new: DateExpression
) -> bool:
    if opening.is_struck or new.is_struck or not old.is_struck or opening.is_range or new.is_range:
        return False
    is_range = tokens.connector(opening.end, old.start) in (DASH, UNTIL)
    return is_range and tokens.connector(old.end, new.start) in (SPACE, ARROW)


def _is_range(labels: DateLabels, opening: DateExpression, closing: DateExpression) -> bool:
    tokens = labels.tokens
    if opening.is_struck != closing.is_struck or opening.label or closing.label:
        return False
    connector = tokens.connector(opening.end, closing.start)
    if opening.only_in_range or closing.only_in_range:
        if opening.is_vague != closing.is_vague or (opening.only_in_range and closing.only_in_range):
            return False
        return connector in (DASH, UNTIL) or (connector == SLASH and opening.is_vague)
    if connector in (DASH, UNTIL) and not opening.is_range and not closing.is_range:
        return True
    if connector == ARROW:
        return _arrow_spans_days(labels, opening, closing)
    if connector == AND and tokens.follows_concept(opening.start, WORDS.between, _MAX_BETWEEN_DISTANCE):
        return True
    is_in_figures = opening.is_numeric and closing.is_numeric and closing.start == opening.end + 1
    if connector == SLASH and (is_in_figures or tokens.page.block_at(opening.start).name):
        return True  # an ISO 8601 interval
    return connector in (AND, COMMA, DASH, SLASH, BAR) and _is_next_day(opening, closing, connector)


def _arrow_spans_days(labels: DateLabels, opening: DateExpression, closing: DateExpression) -> bool:
    """Return whether an arrow leads from a first day to a last one, and not from an old date to a new one.

    It does so between near days that have different hours, or no label that says what is due on them.
    """
    page = labels.tokens.page
    if opening.is_range or closing.is_range or WORD.search(page.text, opening.end, closing.start):
        return False
    first, last = _with_years(opening.first, closing.last)
    if not 0 < (last.as_date - first.as_date).days <= _MAX_DAYS_ALONG_ARROW:
        return False
    if opening.time and closing.time:
        return opening.time != closing.time
    line = page.block_at(opening.start)
    if "due" in labels.arguments:
        label = labels.around([opening, closing], 0, 1)
        is_single_day = label and (labels.mentions("due", label) or labels.mentions("singleDay", label))
        return not is_single_day and not labels.tokens.scene.within(WORDS.revision, line)
    return not _LABEL_MARK.search(page.text[line.start : opening.start] + page.text[closing.end : line.end])


def _is_next_day(opening: DateExpression, closing: DateExpression, connector: str) -> bool:
    """Return whether a list of consecutive days continues, as it does into a new month."""
    if opening.is_vague or closing.is_vague or opening.zone or (connector != AND and opening.last.year):
        return False
    first, last = _with_years(opening.last, closing.first)
    return (last.as_date - first.as_date).days == 1


def _extend(opening: DateExpression, closing: DateExpression) -> None:
    opening.first, opening.last = _with_years(opening.first, closing.last)
    opening.end = closing.end
    opening.time, opening.zone = closing.time, closing.zone or opening.zone
    opening.is_vague |= closing.is_vague
    opening.is_month_only &= closing.is_month_only
    opening.only_in_range = False
    opening.listed = ()
    opening.doubt = opening.doubt or closing.doubt


def _with_years(first: WrittenDay, last: WrittenDay) -> tuple[WrittenDay, WrittenDay]:
    """Return both ends of a range, with a missing year taken from the other end."""
    if first.year is None and last.year is not None:
        return first.in_year(last.year - years_crossed(first, last)), last
    if last.year is None and first.year is not None:
        return first, last.in_year(first.year + years_crossed(first, last))
    return first, last


def collapse_revisions(
    tokens: DateTokens, dates: list[DateExpression], labels: NamedNode | None = None
) -> list[DateExpression]:
    """Replace each chain of dates that revise one another with the date that is in force.

    `labels` finds the words that tell dates apart. With it, a remark in brackets that has none may stand in a chain.
    """
    chains: list[list[DateExpression]] = []
    for expression in dates:
        if chains and _revises(tokens, chains[-1][-1], expression, labels):
            chains[-1].append(expression)
        else:
            chains.append([expression])
    return [chain[0] if len(chain) == 1 else _collapse(tokens, chain) for chain in chains]


def _revises(tokens: DateTokens, earlier: DateExpression, later: DateExpression, labels: NamedNode | None) -> bool:
    if earlier.label or later.label:
        return False
    if _is_denied_for(tokens, earlier, later):
        return True
    gap = Span(earlier.end, later.start)
    remark = _REMARKS.match(tokens.page.text, gap.start, gap.end)
    is_one_struck = earlier.is_struck != later.is_struck
    if labels and remark and is_one_struck and not tokens.scene.within(labels, Span(*remark.span())):
        gap = Span(remark.end(), gap.end)
    if gap.end - gap.start > _MAX_GAP_CHARACTERS:
        return False
    text = tokens.page[gap]
    is_explicit = bool(tokens.scene.within(WORDS.revision, gap)) or tokens.connector(gap.start, gap.end) == ARROW
    if "\n" in text:
        return _revises_in_next_block(tokens, earlier, later, gap)
    others = 0 if tokens.connector(gap.start, gap.end) == ARROW else _count_other_words(tokens, gap)
    if others > (_MAX_OTHER_WORDS if is_explicit and _ends_in_revision_word(tokens, gap) else 0):
        return False
    if "\t" in text:
        return is_one_struck and not _have_different_headers(tokens, earlier, later)
    if is_explicit or earlier.is_struck or later.is_struck:
        return True
    is_alike = earlier.is_range == later.is_range and not earlier.is_vague and not later.is_vague
    return is_alike and not _STATEMENT_SEPARATOR.search(text) and not WORD.search(text)


def _ends_in_revision_word(tokens: DateTokens, gap: Span) -> bool:
    """Return whether the gap ends in a revision word, and so is not the label of another date."""
    mentions = tokens.scene.within(WORDS.revision, gap)
    return (
        bool(mentions)
        and ":" not in tokens.page[gap]
        and not _count_other_words(tokens, Span(mentions[-1].end, gap.end))
    )


def _revises_in_next_block(tokens: DateTokens, earlier: DateExpression, later: DateExpression, gap: Span) -> bool:
    page = tokens.page
    above, below = page.block_at(earlier.end - 1), page.block_at(later.start)
    if (
        not earlier.is_struck
        or below.start != above.end + 1
        or below.name
        or below.end - later.end > _MAX_GAP_CHARACTERS
    ):
        return False
    is_bare = not _count_other_words(tokens, gap)
    return is_bare and not _count_other_words(tokens, Span(later.end, below.end))


def _count_other_words(tokens: DateTokens, span: Span) -> int:
    """Count the words in the span that are neither revision words nor their usual fillers."""
    count, position = 0, span.start
    for mention in tokens.scene.within(WORDS.revisionOrFiller, span):
        count += len(WORD.findall(tokens.page.text, position, mention.start))
        position = mention.end
    return count + len(WORD.findall(tokens.page.text, position, span.end))


def _have_different_headers(tokens: DateTokens, one: DateExpression, other: DateExpression) -> bool:
    row = tokens.page.block_at(one.start)
    headers = [column_header(row, expression.start) for expression in (one, other)]
    names = {tokens.page[header] for header in headers if header and header.end > header.start}
    return len(names) > 1


def _collapse(tokens: DateTokens, chain: list[DateExpression]) -> DateExpression:
    """Return the latest date that is neither struck out nor called former, with the others as replaced."""
    _share_years(chain)
    versions = [chain[0], *(new for old, new in pairwise(chain) if not _is_conversion(old, new))]
    not_struck = [expression for expression in versions if not expression.is_struck]
    current = [
        expression for expression in not_struck if not _is_called_former(tokens, chain[0], expression)
    ] or not_struck
    superseded = [old for old, new in pairwise(current) if _leads_to(tokens, old, new)]
    current = [expression for expression in current if expression not in superseded]
    # Where all are struck out, the last one in force has passed too, and it may be written first.
    winner = max(current or versions, key=lambda expression: expression.last.as_date)
    for other in reversed(versions):
        winner.fill_time_from(other)
    days = (day for expression in versions for day in (*expression.replaces, expression.last))
    replaced = dict.fromkeys(day for day in days if day != winner.last)
    end = include_closing_bracket(tokens.page.text, chain[0].start, chain[-1].end)
    return replace(winner, start=chain[0].start, end=end, replaces=tuple(replaced))


def _leads_to(tokens: DateTokens, old: DateExpression, new: DateExpression) -> bool:
    """Return whether an arrow or words say that the second date replaces the first, even if it is earlier."""
    gap = Span(old.end, new.start)
    is_said = bool(tokens.scene.within(WORDS.replacedBy, gap)) or _is_denied_for(tokens, old, new)
    return is_said or tokens.connector(gap.start, gap.end) == ARROW


def _is_denied_for(tokens: DateTokens, old: DateExpression, new: DateExpression) -> bool:
    """Return whether the dates stand as in "not 5 May but 9 May"."""
    if new.start - old.end > _MAX_CONTRAST_CHARACTERS:
        return False
    is_contrast = bool(tokens.scene.within(WORDS.contrast, Span(old.end, new.start)))
    return is_contrast and tokens.follows_concept(old.start, WORDS.negation, _MAX_CONTRAST_CHARACTERS)


def mark_withdrawn(labels: DateLabels, dates: list[DateExpression]) -> None:
    """Set `is_withdrawn` on each date whose successor is a placeholder such as "TBA"."""
    tokens, page = labels.tokens, labels.tokens.page
    if not tokens.scene.find(WORDS.withdrawal):
        return
    for index, expression in enumerate(dates):
        limit = dates[index + 1].start if index + 1 < len(dates) else len(page.text)
        after = Span(expression.end, min(limit, expression.end + _MAX_GAP_CHARACTERS))
        before = Span(max(expression.start - _MAX_BETWEEN_DISTANCE, 0), expression.start)
        gaps = [Span(expression.end, word.start) for word in tokens.scene.within(WORDS.withdrawal, after)[:1]]
        if not expression.is_struck:
            expression.is_withdrawn = any(tokens.connector(gap.start, gap.end) == ARROW for gap in gaps)
            continue
        gaps += (Span(word.end, expression.start) for word in tokens.scene.within(WORDS.withdrawal, before))
        expression.is_withdrawn = any(_is_in_one_entry(labels, gap, expression) for gap in gaps)


def _is_in_one_entry(labels: DateLabels, gap: Span, expression: DateExpression) -> bool:
    """Return whether the text between a struck date and a placeholder does not start another entry."""
    tokens, page = labels.tokens, labels.tokens.page
    row = page.block_at(expression.start)
    if "\n" in page[gap]:
        is_alone = len(WORD.findall(page[page.block_at(gap.end)])) <= _MAX_WORDS_IN_PLACEHOLDER
        return gap.start == expression.end and is_alone and ":" not in page[gap] and not _count_other_words(tokens, gap)
    if "\t" in page[gap] and len(row.cells) > _CELLS_OF_LABEL_OLD_AND_NEW:
        return False
    headers = [column_header(row, offset) for offset in (gap.start - 1, gap.end)]
    subjects = {labels.subject(header) for header in headers if header}
    return len(subjects) < 2 and not labels.subject(gap) and _count_other_words(tokens, gap) <= _MAX_OTHER_WORDS


def _share_years(chain: list[DateExpression]) -> None:
    """Give each date without a year the one that puts it nearest to its neighbour in the chain."""
    known = next((expression.last for expression in reversed(chain) if expression.last.year), None)
    for expression in reversed(chain):
        if expression.last.year:
            known = expression.last
        elif known:
            expression.set_year(nearest_year(expression.last, known) - years_crossed(expression.first, expression.last))


def _is_conversion(one: DateExpression, other: DateExpression) -> bool:
    """Return whether the second date only gives the same moment in another zone."""
    if not one.zone or not other.zone or one.is_struck != other.is_struck:
        return False
    return one.zone.rules != other.zone.rules and abs((other.last.as_date - one.last.as_date).days) <= 1


def _is_called_former(tokens: DateTokens, opening: DateExpression, expression: DateExpression) -> bool:
    mentions = tokens.scene.within(
        WORDS.formerly, Span(max(expression.start - _MAX_FORMERLY_DISTANCE, opening.end), expression.start)
    )
    return bool(mentions) and not _count_other_words(tokens, Span(mentions[-1].end, expression.start))
