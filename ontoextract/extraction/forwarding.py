"""Find the day on which a mail's content was written: a mail that only passes another on is as old as that one."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.common.text import Span, fold
from ontoextract.domain.extractors.concepts import LINGUA_FRANCA, ConceptIndex, Lexicon
from ontoextract.page.model import Page, Role
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates import find_dates
from ontoextract.recognizers.scene import Datum, Scene

_MAX_HEADER_DISTANCE = 1500
"""How far the subject or date of a quoted mail may be from its sender. A long list of recipients can lie between."""
_MAX_STAMP_DISTANCE = 20
_MAX_ATTRIBUTION_LENGTH = 200
_MAX_QUOTED_MAILS = 20


class _QuotedHeader(NamedTuple):
    """The lines that introduce a mail within a mail."""

    span: Span
    stamp: Span
    """Where its date starts."""


class _Patterns:
    """The words of mail programs, as patterns for folded text."""

    def __init__(self, index: ConceptIndex) -> None:
        def any_term(concept: NamedNode) -> str:
            return "(?:" + "|".join(re.escape(fold(term)) for term in index.terms(concept)) + ")"

        self.sender, self.date, self.subject = (
            re.compile(rf"\b{any_term(concept)} ?:")
            for concept in (WORDS.senderHeader, WORDS.dateHeader, WORDS.subjectHeader)
        )
        self.forward_prefix = re.compile(rf"\b{any_term(WORDS.forwardPrefix)}(?: ?:|\))")
        self.attribution = re.compile(rf"(?m)\b{any_term(WORDS.wrote)}\b[^:\n]{{0,{_MAX_ATTRIBUTION_LENGTH}}}:$")


_patterns = lru_cache(maxsize=16)(_Patterns)


def day_written(page: Page, lexicon: Lexicon) -> date | None:
    """Return the day of the innermost mail that this one passes on, or else its own.

    A mail keeps its own day if the note above the quoted mail has news: a word of change, or a date of its own.
    """
    if not page.is_mail:
        return page.written
    languages, start = _all_languages(lexicon), _body_start(page)
    patterns = _patterns(lexicon.index(languages))
    headers = list(_header_blocks(page, start, patterns))
    subject = _subject(page)
    if subject and patterns.forward_prefix.search(page.folded, subject.start, subject.end):
        headers += _attributions(page, start, patterns)  # In a reply, the answer may follow such a line.
    if not headers:
        return page.written
    scene = Scene(page, lexicon, languages)
    dates, day = find_dates(scene, {}), page.written
    if subject and _has_own_date(subject, page, dates):
        return day
    for header in sorted(headers, key=lambda header: header.span.start)[:_MAX_QUOTED_MAILS]:
        stamps = (datum for datum in dates if header.stamp.start <= datum.start < header.stamp.end)
        sent = next((sent for datum in stamps if (sent := _day_of_stamp(datum, day))), None)
        note = Span(start, header.span.start)
        if sent is None or scene.within(WORDS.announcedChange, note) or _has_own_date(note, page, dates):
            break
        day, start = sent, page.block_at(header.span.end - 1).end
    return day


def quotation_openers(page: Page, lexicon: Lexicon) -> list[Span]:
    """Return the headers, and the lines such as "On 1 May, Ann wrote:", that introduce a mail within this one."""
    start, patterns = _body_start(page), _patterns(lexicon.index(_all_languages(lexicon)))
    return [header.span for find in (_header_blocks, _attributions) for header in find(page, start, patterns)]


def _all_languages(lexicon: Lexicon) -> tuple[str, ...]:
    """Return the languages of quoted headers: a mail program's language need not be that of the text."""
    return tuple(dict.fromkeys((LINGUA_FRANCA, *lexicon.languages)))


def _body_start(page: Page) -> int:
    return next((block.start for block in page.blocks if block.role not in (Role.TITLE, Role.HEADER)), len(page.text))


def _subject(page: Page) -> Span | None:
    return next((block for block in page.blocks if block.role is Role.TITLE), None)


def _header_blocks(page: Page, start: int, patterns: _Patterns) -> Iterator[_QuotedHeader]:
    """Yield each group of a sender's, a date's and a subject's header, in any order."""
    text = page.folded
    while sender := patterns.sender.search(text, start):
        window = max(start, sender.start() - _MAX_HEADER_DISTANCE), sender.end() + _MAX_HEADER_DISTANCE
        sent, subject = (
            min(pattern.finditer(text, *window), key=lambda found: abs(found.start() - sender.start()), default=None)
            for pattern in (patterns.date, patterns.subject)
        )
        start = sender.end()
        if sent and subject:
            found = sender, sent, subject
            span = Span(min(match.start() for match in found), max(match.end() for match in found))
            start = span.end
            yield _QuotedHeader(span, Span(sent.end(), sent.end() + _MAX_STAMP_DISTANCE))


def _attributions(page: Page, start: int, patterns: _Patterns) -> Iterator[_QuotedHeader]:
    """Yield each line such as "On 1 May, Ann wrote:"."""
    for match in patterns.attribution.finditer(page.folded, start):
        line = Span(page.block_at(match.start()).start, match.end())
        if line.end - line.start <= _MAX_ATTRIBUTION_LENGTH:
            yield _QuotedHeader(line, line)


def _day_of_stamp(stamp: Datum, latest: date | None) -> date | None:
    """Return the last day that a time stamp can mean, up to the day on which its mail was passed on."""
    if stamp.unanchored and latest:
        stamp = stamp.unanchored.anchored(latest, "before")
    readings = []
    with suppress(ValueError):
        readings.append(day := date.fromisoformat(stamp.text))
        if stamp.doubt:
            readings.append(date(day.year, day.day, day.month))
    return max((day for day in readings if latest is None or day <= latest), default=None)


def _has_own_date(note: Span, page: Page, dates: Sequence[Datum]) -> bool:
    """Return whether the note gives a date that the text below it does not, other than the day of sending."""
    anchor = page.written or date.min
    own = {_month_and_day(datum, anchor) for datum in dates if note.contains(datum)}
    quoted = {_month_and_day(datum, anchor) for datum in dates if datum.start >= note.end}
    return bool(own - quoted - {f"{anchor:%m-%d}"})


def _month_and_day(datum: Datum, anchor: date) -> str:
    """Return a date without its year, which a note often leaves out."""
    return (datum.unanchored.anchored(anchor, "around") if datum.unanchored else datum).text.partition("-")[2]
