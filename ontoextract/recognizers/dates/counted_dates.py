"""Dates that a page gives by a length of time: "a week after 5 May", or "extended by ten days"."""

import re
from collections.abc import Iterator

from ontoextract.common.text import WORD, Span
from ontoextract.rdf.namespaces import WORDS
from ontoextract.recognizers.dates.date_labels import DateLabels
from ontoextract.recognizers.dates.date_tokens import DateTokens
from ontoextract.recognizers.dates.date_values import DateExpression, Duration, Shift, WrittenDay

_DAYS_PER_UNIT = {WORDS.dayUnit: 1, WORDS.weekUnit: 7, WORDS.fortnightUnit: 14}
_HOURS_PER_DAY = 24
_MAX_COUNT_CHARACTERS = 36
_MAX_REFERENCE_CHARACTERS = 60
_MAX_DURATIONS = 40
"""Keeps the time linear on a page that is full of them."""
_DIGITS_BEFORE = re.compile(r"(?<![\w.,/–-])(\d{1,3})\)?[ -]?\Z")
_ENDS_REFERENCE = re.compile(r"[,;:)\t–]| - ")
_CLAUSE = re.compile(r"[\w ]{1,40},([\w ]{1,30})")
_OPENS_VALUE = re.compile(r"(?:[:\t–]| -) ?\Z")
_AFTER_STAMP = re.compile(r"[)\]]?(?::|\t| [-–—|] )|[)\]] ")
_REMARK_MARK = re.compile(r"[(\[:\t–!*]| - ")


def apply_durations(labels: DateLabels, dates: list[DateExpression]) -> list[DateExpression]:
    """Add the dates that are counted from others, and move those that a notice extends."""
    counted = []
    for span, duration in _durations(labels.tokens) if dates else ():
        if direction := _direction_after(labels.tokens, span):
            phrase, sign = direction
            if expression := _counted_date(labels, dates, Span(span.start, phrase.end), duration.times(sign)):
                counted.append(expression)
        else:
            _apply_notice(labels, dates, span, duration)
    return sorted([*dates, *counted], key=lambda expression: expression.start)


def _durations(tokens: DateTokens) -> Iterator[tuple[Span, Duration]]:
    """Yield each length of time, such as "10 days" or "one more week"."""
    for unit in (*_DAYS_PER_UNIT, WORDS.monthUnit, WORDS.hourUnit):
        for mention in tokens.scene.find(unit)[:_MAX_DURATIONS]:
            if counted := _count_before(tokens, mention.start):
                start, count = counted
                span = Span(start, mention.end)
                if unit == WORDS.monthUnit:
                    yield span, Duration(months=count)
                elif unit != WORDS.hourUnit:
                    yield span, Duration(days=count * _DAYS_PER_UNIT[unit])
                elif count % _HOURS_PER_DAY == 0:
                    yield span, Duration(days=count // _HOURS_PER_DAY)


def _count_before(tokens: DateTokens, end: int) -> tuple[int, int] | None:
    """Return the start and the value of the number that ends at the offset, but for a word such as "more"."""
    scene, text = tokens.scene, tokens.page.text
    reach = Span(max(end - _MAX_COUNT_CHARACTERS, tokens.page.block_at(end).start), end)
    further = next((word for word in scene.within(WORDS.further, reach) if word.end == end - 1), None)
    end = further.start if further else end
    if digits := _DIGITS_BEFORE.search(text, reach.start, end):
        return digits.start(), int(digits[1])
    for concept in (WORDS.numberInWords, WORDS.oneUnit):
        for word in scene.within(concept, reach):
            if word.end == end - 1:
                return word.start, int(word.text)
    return (further.start, 1) if further else None


def _direction_after(tokens: DateTokens, duration: Span) -> tuple[Span, int] | None:
    """Return the word right after a length of time that says which way to count, with 1 or -1."""
    found = tokens.scene.within(WORDS.direction, Span(duration.end, duration.end + 2))
    return (found[0], int(found[0].text)) if found else None


def _counted_date(
    labels: DateLabels, dates: list[DateExpression], phrase: Span, duration: Duration
) -> DateExpression | None:
    """Return the date that a phrase such as "a week after" gives, if the date that it counts from is known."""
    tokens, page = labels.tokens, labels.tokens.page
    sentence = labels.sentences.around(phrase)
    if any(date.start < phrase.end and phrase.start < date.end for date in dates):
        return None
    is_value = bool(_OPENS_VALUE.search(page.text, sentence.start, phrase.start))
    earlier = [date for date in dates if date.end <= phrase.start]
    following = next((date for date in dates if phrase.end <= date.start < sentence.end), None)
    rest = Span(phrase.end, following.start if following else sentence.end)
    is_second_in_sentence = bool(earlier) and earlier[-1].end > sentence.start
    if is_second_in_sentence and not labels.is_label(Span(earlier[-1].end, phrase.start)):
        return None  # a remark on that date
    base = None
    if following:
        is_reference = rest.end - rest.start <= _MAX_REFERENCE_CHARACTERS and not _ENDS_REFERENCE.search(page[rest])
        clause = _CLAUSE.fullmatch(page.text, rest.start, rest.end)
        is_reference |= bool(is_value and clause and labels.mentions("due", Span(*clause.span(1))))
        # In "a week before the fees are due (5 May)" the bracket may hold either date.
        if is_reference and not _is_named(dates, duration.times(-1).after(following.last)):
            base = following
    elif tokens.scene.within(WORDS.thanPrevious, phrase):
        if (
            earlier
            and (is_value or is_second_in_sentence)
            and phrase.start - earlier[-1].end < 2 * _MAX_REFERENCE_CHARACTERS
        ):
            base = earlier[-1]
    elif is_value and labels.is_label(rest):
        named = _dates_labelled(labels, dates, labels.subject(rest))
        base = named[0] if len({date.last[1:] for date in named}) == 1 else None
    if base is None or base.is_vague or base.is_struck or base.shift:
        return None
    day = base.first if duration < Duration() else base.last
    shift = Shift(duration, f'is counted from "{page.text[base.start : base.end]}"')
    return DateExpression(
        phrase.start, phrase.end, day, day, time=base.time, zone=base.zone, doubt=base.doubt, shift=shift
    )


def _is_named(dates: list[DateExpression], day: WrittenDay) -> bool:
    return any(day[1:] in (date.last[1:], *(old[1:] for old in date.replaces)) for date in dates)


def _dates_labelled(
    labels: DateLabels, dates: list[DateExpression], subject: frozenset[str] | None
) -> list[DateExpression]:
    """Return the days whose label has this subject, or any. Those that are said to be due outrank the others."""
    around = ((date, labels.around(dates, index, index)) for index, date in enumerate(dates) if not date.is_range)
    own = [(date, date.label or (label,)) for date, label in around if label]
    fitting = [(date, label) for date, label in own if subject in (None, labels.subject(*label))]
    return [date for date, label in fitting if labels.mentions("due", *label)] or [date for date, _ in fitting]


def _apply_notice(labels: DateLabels, dates: list[DateExpression], span: Span, duration: Duration) -> None:
    """Move the dates that a notice extends by a length of time, unless the page may show the new ones already."""
    scene, page = labels.tokens.scene, labels.tokens.page
    sentence = labels.sentences.around(span)
    verbs = scene.within(WORDS.movedBy, Span(max(sentence.start, span.start - _MAX_REFERENCE_CHARACTERS), sentence.end))
    is_hypothetical = scene.within(WORDS.hypothetical, Span(sentence.start, span.end + len(" if")))
    if not verbs or is_hypothetical or not labels.is_label(sentence):
        return
    verb = verbs[0]
    notice = " ".join(page.text[min(verb.start, span.start) : max(verb.end, span.end)].split())
    line = page.block_at(span.start)
    in_line = [date for date in dates if line.start <= date.start < line.end]
    if len(in_line) == 1 and _is_stamp(page.text, in_line[0], span):
        # The dates may have been edited on the day of the news, or never.
        targets, is_old = (
            _dates_labelled(labels, [date for date in dates if date not in in_line], labels.subject(sentence)),
            False,
        )
    elif in_line:
        moved = in_line[0]
        if len(in_line) > 1 or not _is_said_to_move(labels, moved, verb, span):
            return
        targets, is_old = [date for date in dates if date.last[1:] == moved.last[1:]], True
    else:
        is_general = bool(scene.within(WORDS.everyOne, Span(sentence.start, span.start)))
        targets = _dates_labelled(labels, dates, None if is_general else labels.subject(sentence))
        is_old = is_general or len({date.last[1:] for date in targets}) == 1
        # A notice above the dates is mostly a headline for those that have been changed.
        is_old &= all(date.start < span.start for date in targets) or bool(scene.within(WORDS.asPrinted, sentence))
    others = [date for date in dates if date not in targets]
    is_shown = any(_shows_change(labels, others, date, duration) for date in targets)
    if is_shown or scene.within(WORDS.alreadyApplied, line):
        return
    for date in targets:
        if is_old and not date.shift:
            date.shift = Shift(duration.times(int(verb.text)), f'is moved by the notice "{notice}"', is_revision=True)
        else:
            date.remark = f'may or may not include the change in the notice "{notice}"'


def _is_stamp(text: str, date: DateExpression, notice: Span) -> bool:
    """Return whether the date is that of a news item which holds the notice."""
    return date.opens_line and bool(_AFTER_STAMP.match(text, date.end, notice.start))


def _is_said_to_move(labels: DateLabels, date: DateExpression, verb: Span, duration: Span) -> bool:
    """Return whether the date is the old one, as in "the limit of 5 May is extended by a week"."""
    tokens, sentence = labels.tokens, labels.sentences.around(duration)
    if not sentence.start < date.start < duration.start or date.is_range:
        return False
    if date.start > verb.start:
        return not tokens.scene.within(WORDS.rangeLink, Span(verb.start, date.start))
    gap = tokens.page.text[date.end : min(verb.start, duration.start)]
    return bool(WORD.search(gap)) and not _REMARK_MARK.search(gap)


def _shows_change(labels: DateLabels, dates: list[DateExpression], date: DateExpression, duration: Duration) -> bool:
    """Return whether the date is marked as changed, or the page has the day that it would be moved to."""
    if date.replaces or date.is_vague or _is_named(dates, duration.after(date.last)):
        return True
    line = labels.tokens.page.block_at(date.start)
    scene = labels.tokens.scene
    return bool(scene.within(WORDS.revision, line)) and not scene.within(WORDS.duration, line)
