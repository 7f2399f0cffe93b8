"""Join a page's glyphs into fragments: stretches of one line without a wide gap.

Distances are in ems, that is, multiples of the font size.
"""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import median_high

from ontoextract.page.draft import StyledText, TextStyle
from ontoextract.page.pdf.glyphs import UNKNOWN, Drawing, Glyph, turned

_WORD_GAP = 0.14
_COLUMN_GAP = 0.9
_TOUCHING = 0.45
"""Glyphs that were not drawn in a row are of one fragment only if they are this close."""
_SAME_LINE = 0.5
_MAX_BULLET_GAP = 3
_STRIKE_HEIGHTS = (0.14, 0.55)
_MAX_STRIKE_OVERHANG = 2
_MIN_RISE = 0.18
_MAX_RAISED_SIZE = 0.9
_LARGE = 1.15

_ACCENTS = dict(
    zip(
        "`´^ˆ~˜¯˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTLESS = str.maketrans("ıȷ", "ij")
_MARKER = re.compile(r"[^\w\s]|[o\ue000-\uf8ff]|\(?(?:\d\d?|[a-z])[.)]")
_ORDINAL_NUMBER = re.compile(r"(?<!\d)\d{1,3}\.?$")
_ORDINAL_LETTERS = {"a": "ª", "o": "º", "e": "e", "ª": "ª", "º": "º"}


@dataclass(slots=True, eq=False)
class Fragment:
    """A stretch of one line."""

    content: StyledText
    left: float
    right: float
    baseline: float
    size: float
    order: int
    """Its place in the order of drawing."""
    spaces: list[float]
    """The width of each gap between its words."""

    @property
    def text(self) -> str:
        return self.content.text


def find_fragments(drawing: Drawing, angle: int, body_size: float) -> list[Fragment]:
    """Return the fragments of the lines at this angle. Text that is well above `body_size` counts as large."""
    glyphs = drawing.glyphs[angle]
    _apply_strokes_and_links(glyphs, drawing, angle)
    fragments = [
        fragment
        for order, run in enumerate(_runs(_with_accents(glyphs)))
        if (fragment := _fragment(run, order, body_size))
    ]
    dots = [] if angle else drawing.dots
    joined = [fragment for line in group_lines(fragments) for fragment in _join_touching(line)]
    for fragment in joined:
        reach, top = fragment.left - 1.5 * fragment.size, fragment.baseline + 0.7 * fragment.size
        for left, y0, right, y1 in dots:
            if reach < right < fragment.left and fragment.baseline < (y0 + y1) / 2 < top:
                fragment.content, fragment.left = StyledText.join(" ", [StyledText.of("•"), fragment.content]), left
                break
    return joined


def group_lines(fragments: Iterable[Fragment]) -> list[list[Fragment]]:
    """Group the fragments by their baseline, from top to bottom and from left to right."""
    lines: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda fragment: -fragment.baseline):
        if lines and on_one_line(lines[-1][0], fragment):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [sorted(line, key=attrgetter("left")) for line in lines]


def on_one_line(one: Fragment, other: Fragment) -> bool:
    return abs(one.baseline - other.baseline) < _SAME_LINE * min(one.size, other.size)


def _apply_strokes_and_links(glyphs: list[Glyph], drawing: Drawing, angle: int) -> None:
    """Mark the glyphs that a stroke runs through, and those that lie in a link's box."""
    key = attrgetter("baseline")
    by_height, max_size = sorted(glyphs, key=key), max(glyph.size for glyph in glyphs)

    def within(left: float, bottom: float, right: float, top: float) -> list[Glyph]:
        band = by_height[bisect_left(by_height, bottom, key=key) : bisect_right(by_height, top, key=key)]
        return [glyph for glyph in band if left <= glyph.centre <= right]

    for stroke in drawing.strokes:
        (left, y0), (right, y1) = sorted(turned(point, angle) for point in stroke)
        height = (y0 + y1) / 2
        crossed = [
            glyph
            for glyph in within(left, height - max_size, right, height)
            if _STRIKE_HEIGHTS[0] < (height - glyph.baseline) / glyph.size < _STRIKE_HEIGHTS[1]
            and abs(y1 - y0) < min(2 * glyph.size, right - left)
        ]
        # A rule that runs far past the text on both sides is an ornament behind it.
        if any(min(glyph.left - left, right - glyph.right) < _MAX_STRIKE_OVERHANG * glyph.size for glyph in crossed):
            for glyph in crossed:
                glyph.struck = True
    for box, target in drawing.links:
        (left, right), (bottom, top) = map(sorted, zip(turned(box[:2], angle), turned(box[2:], angle), strict=True))
        for glyph in within(left, bottom - 1, right, top - 1):
            glyph.link = target


def _with_accents(glyphs: list[Glyph]) -> Iterator[Glyph]:
    """Yield the glyphs, with each accent that is drawn over or under a letter made part of that letter."""
    accents = set()
    for index, glyph in enumerate(glyphs):
        if mark := _ACCENTS.get(glyph.text) or (unicodedata.combining(glyph.text[0]) and glyph.text):
            for letter in (*glyphs[index + 1 : index + 2], *glyphs[max(index - 1, 0) : index]):
                is_over = letter.left < glyph.centre < letter.right + 0.01
                if is_over and letter.text.isalpha() and abs(letter.baseline - glyph.baseline) < letter.size:
                    letter.text = unicodedata.normalize("NFC", letter.text.translate(_DOTLESS) + mark)
                    accents.add(index)
                    break
    return (glyph for index, glyph in enumerate(glyphs) if index not in accents)


def _runs(glyphs: Iterable[Glyph]) -> Iterator[list[Glyph]]:
    """Yield the glyphs that were drawn one after the other along a line, without a wide gap."""
    run: list[Glyph] = []
    last = None
    for glyph in glyphs:
        if glyph.text.isspace():
            run.append(glyph)
            continue
        if last:
            size, gap = max(last.size, glyph.size), glyph.left - last.right
            if abs(glyph.baseline - last.baseline) > 0.6 * size or not -size < gap < _COLUMN_GAP * size:
                yield run
                run = []
            elif glyph.text == last.text and abs(glyph.left - last.left) < 0.3 * (last.right - last.left):
                continue  # drawn twice to look bold
        run.append(last := glyph)
    yield run


def _fragment(run: list[Glyph], order: int, body_size: float) -> Fragment | None:
    inked = [glyph for glyph in run if not glyph.text.isspace()]
    if not inked:
        return None
    size = median_high(glyph.size for glyph in inked)
    baseline = median_high(glyph.baseline for glyph in inked if glyph.size == size)
    if inked[0].text == UNKNOWN and (len(inked) == 1 or inked[1].left - inked[0].right > _WORD_GAP * size):
        inked[0].text = "•"
    _drop_raised_marks(run, baseline, size)
    gaps = [after.left - before.right for before, after in pairwise(inked)]
    # Letter-spaced text has a gap after every letter. Only the wider ones part its words.
    tracking = min(max(min(gaps), 0), 0.3 * size) if len(gaps) > 3 else 0
    parts: list[StyledText] = []
    spaces: list[float] = []
    last, has_space = None, False
    for glyph in run:
        if glyph.text.isspace():
            has_space = True
            continue
        gap = glyph.left - last.right if last else 0
        has_space = has_space and (abs(gap) > 0.02 * size or not (last and last.text))  # A soft hyphen has no width.
        if parts and last and (has_space or gap > tracking + _WORD_GAP * size or _parts_words(last, glyph)):
            has_space = True
            spaces.append(gap)
        if glyph.text:
            style = TextStyle(glyph.bold, glyph.size > _LARGE * body_size, glyph.struck, glyph.link)
            piece = StyledText.of(glyph.text, style)
            parts.append(StyledText.join(" ", [parts.pop(), piece]) if parts and has_space else piece)
            has_space = False
        last = glyph
    if not parts:
        return None
    return Fragment(StyledText.join("", parts), inked[0].left, inked[-1].right, baseline, size, order, spaces)


def _parts_words(last: Glyph, glyph: Glyph) -> bool:
    """Return whether a new value starts right after a struck one, or after a raised mark that was dropped."""
    if not glyph.text[:1].isalnum():
        return False
    return not last.text or (last.struck != glyph.struck and last.text.isalnum() and not glyph.text.islower())


def _drop_raised_marks(run: list[Glyph], baseline: float, size: float) -> None:
    """Empty the glyphs of footnote marks. The raised ending of an ordinal or an abbreviation stays."""

    def is_raised(glyph: Glyph) -> bool:
        return glyph.baseline - baseline > _MIN_RISE * size and glyph.size < _MAX_RAISED_SIZE * size

    before = ""
    for raised, group in groupby(run, is_raised):
        glyphs = [glyph for glyph in group if not raised or not glyph.text.isspace()]
        text = "".join(glyph.text for glyph in glyphs)
        if not raised:
            before = text
        elif text in _ORDINAL_LETTERS and _ORDINAL_NUMBER.search(before):
            glyphs[0].text = _ORDINAL_LETTERS[text]
        else:
            ending = re.match(r"[^\W\d]{2,}|[A-Z+]|", text)
            for glyph in glyphs[ending.end() if ending else 0 :]:
                glyph.text = ""


def _join_touching(line: list[Fragment]) -> list[Fragment]:
    """Join the fragments of a line that touch, and each bullet with its item. Drop the shadow of a fragment."""
    joined = [line[0]]
    for fragment in line[1:]:
        last = joined[-1]
        gap = (fragment.left - last.right) / fragment.size
        if fragment.text == last.text and abs(fragment.left - last.left) < 0.2 * fragment.size:
            continue
        if abs(gap) < _TOUCHING or (gap < _MAX_BULLET_GAP and _MARKER.fullmatch(last.text)):
            last.content = StyledText.join(" " if gap > _WORD_GAP else "", [last.content, fragment.content])
            last.right, last.size, last.order = fragment.right, fragment.size, min(last.order, fragment.order)
            last.spaces += fragment.spaces
        else:
            joined.append(fragment)
    return joined
