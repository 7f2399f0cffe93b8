"""Read the labels of dates, where they decide how neighbouring dates relate."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ontoextract.common.text import WORD, Span, words
from ontoextract.page.model import Block, Sentences
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_language import AND, BAR, BRACKET, COMMA, SLASH
from ontoextract.recognizers.dates.date_tokens import DateTokens
from ontoextract.recognizers.dates.date_values import DateExpression
from ontoextract.recognizers.scene import Arguments

_STEM_LETTERS = 5
_MAX_LABEL_CHARACTERS = 160
_MAX_PAIRED_DATES = 5
_SLASH_OR_BAR = re.compile(r"[/|]")
_COMMA_OR_AMPERSAND = re.compile(r"[,&]")
_BRACKETED = re.compile(r"\([^()]+\)")
_PADDING = " \t:;,/|&-–()"

_Spans = tuple[Span, ...]


def column_header(row: Block, offset: int) -> Span | None:
    """Return the header of the cell that contains the offset, if it has one."""
    return next((cell.header for cell in row.cells if cell.start <= offset < cell.end), None)


class DateLabels:
    """The text around dates, read through the arguments of the function `dates`."""

    def __init__(self, tokens: DateTokens, arguments: Arguments) -> None:
        self.tokens = tokens
        self.arguments = arguments
        self.sentences = Sentences(tokens.page)

    def mentions(self, argument: str, *spans: Span) -> list[Span]:
        """Return what an argument finds in the spans. An argument that is not given finds nothing."""
        finder = self.arguments.get(argument)
        return [found for span in spans for found in self.tokens.scene.within(finder, span)] if finder else []

    def is_label(self, span: Span) -> bool:
        """Return whether the span has a word that says what a date is for."""
        return any(self.mentions(argument, span) for argument in ("label", "subject", "due"))

    def subject(self, *spans: Span) -> frozenset[str]:
        """Return the stems of the words that tell a label from others. The usual subject has none."""
        page = self.tokens.page
        return frozenset(
            word[:_STEM_LETTERS] for found in self.mentions("subject", *spans) for word in words(page[found])
        )

    def around(self, dates: Sequence[DateExpression], first: int, last: int) -> Span | None:
        """Return the text that labels a run of dates: before it, in its column's header, after it, or above it."""
        page, run = self.tokens.page, Span(dates[first].start, dates[last].end)
        sentence, line = self.sentences.around(run), page.index_at(run.start)
        previous_end = dates[first - 1].end if first else 0
        next_start = dates[last + 1].start if last + 1 < len(dates) else sentence.end
        before = Span(max(sentence.start, previous_end, run.start - _MAX_LABEL_CHARACTERS), run.start)
        after = Span(run.end, min(sentence.end, next_start, run.end + _MAX_LABEL_CHARACTERS))
        options = [before, column_header(page.blocks[line], run.start), after]
        if line and not WORD.search(page.text, page.blocks[line].start, run.start):
            above = page.blocks[line - 1]
            if above.start >= previous_end and above.end - above.start <= _MAX_LABEL_CHARACTERS:
                options.append(above)
        return next((option for option in options if option and self.is_label(option)), None)


def pair_with_labels(labels: DateLabels, dates: list[DateExpression]) -> list[DateExpression]:
    """Give each of several listed dates its own of as many listed labels, as in "Forms / fees: 5 May / 9 May"."""
    if "subject" not in labels.arguments:
        return dates
    paired: list[DateExpression] = []
    for first, last in _listed_runs(labels.tokens, dates):
        run = dates[first : last + 1]
        items = [item for expression in run for item in _single_days(expression)]
        label = labels.around(dates, first, last) if 1 < len(items) <= _MAX_PAIRED_DATES else None
        if label and (parts := _matching_parts(labels, label, items)):
            paired += (replace(item, label=part) for item, part in zip(items, parts, strict=True))
        else:
            paired += run
    return paired


def _single_days(expression: DateExpression) -> list[DateExpression]:
    """Return the days that a date lists, which together cover its text, or else the date itself."""
    if not expression.listed:
        return [expression]
    days = [replace(day, time=expression.time, zone=expression.zone) for day in expression.listed]
    days[0].start, days[-1].end = expression.start, expression.end
    return days


def _listed_runs(tokens: DateTokens, dates: list[DateExpression]) -> Iterator[tuple[int, int]]:
    """Yield the first and last index of each run of dates that only the marks or words of a list separate."""
    first = 0
    for index, (one, other) in enumerate(pairwise(dates)):
        is_listed = tokens.connector(one.end, other.start) in (SLASH, BAR, AND, COMMA, BRACKET)
        if not is_listed or one.is_struck or other.is_struck:
            yield first, index
            first = index + 1
    if dates:
        yield first, len(dates) - 1


def _matching_parts(labels: DateLabels, label: Span, items: list[DateExpression]) -> list[_Spans] | None:
    """Return one label for each date, if the label lists as many different subjects."""
    tokens = labels.tokens
    connector = tokens.connector(items[0].end, items[1].start)
    sentence = labels.sentences.around(Span(items[0].start, items[-1].end))
    if not tokens.scene.within(WORDS.respectively, sentence):
        is_one_period = all((b.first.as_date - a.last.as_date).days == 1 for a, b in pairwise(items))
        is_period = connector == AND and tokens.follows_concept(items[0].start, WORDS.between, len("between the "))
        if is_one_period or is_period or (connector == COMMA and len(items) == 2 and "," not in tokens.page[label]):
            return None
    for parts in _divisions(labels, label, is_bracketed=connector == BRACKET):
        if len({labels.subject(*part) for part in parts}) == len(parts) == len(items):
            # In "Forms / fees due" the last word belongs to both.
            shared = labels.mentions("due", label)
            return [
                (*part, *(word for word in shared if not any(own.contains(word) for own in part))) for part in parts
            ]
    return None


def _divisions(labels: DateLabels, label: Span, is_bracketed: bool) -> Iterator[list[_Spans]]:
    """Yield the ways to divide a label into parts, the likeliest first."""
    text = labels.tokens.page.text
    if is_bracketed:
        if inner := _BRACKETED.search(text, label.start, label.end):
            outer = _trimmed(text, label.start, inner.start()), _trimmed(text, inner.end(), label.end)
            yield [outer, (_trimmed(text, *inner.span()),)]
        return
    slashes = [Span(*mark.span()) for mark in _SLASH_OR_BAR.finditer(text, label.start, label.end)]
    links = [Span(*mark.span()) for mark in _COMMA_OR_AMPERSAND.finditer(text, label.start, label.end)]
    links += labels.tokens.scene.within(WORDS.listLink, label)
    for separators in (slashes, sorted(links, key=lambda link: link.start)):
        starts = [label.start, *(separator.end for separator in separators)]
        ends = [*(separator.start for separator in separators), label.end]
        pieces = [_trimmed(text, start, end) for start, end in zip(starts, ends, strict=True)]
        parts: list[_Spans] = [(piece,) for piece in pieces if labels.is_label(piece)]
        if len(pieces) == 2 and parts == [(pieces[1],)] and WORD.fullmatch(text, pieces[0].start, pieces[0].end):
            # In "Long / short forms" the first part borrows the noun.
            noun = pieces[1].start + text[pieces[1].start : pieces[1].end].find(" ") + 1
            parts.insert(0, (pieces[0], Span(noun, pieces[1].end)))
        yield parts


def _trimmed(text: str, start: int, end: int) -> Span:
    start = end - len(text[start:end].lstrip(_PADDING))
    return Span(start, start + len(text[start:end].rstrip(_PADDING)))
