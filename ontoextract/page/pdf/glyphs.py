"""Collect the glyphs, strokes and links that a PDF's page draws, with their positions. pdfminer interprets the page."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdffont import PDFFont, PDFType3Font, PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFGraphicState, PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdftypes import dict_value, list_value, num_value, resolve1
from pdfminer.psparser import literal_name
from pdfminer.utils import MATRIX_IDENTITY, Matrix, PathSegment, Point, Rect, apply_matrix_pt, decode_text, get_bound

from ontoextract.page.characters import clean_text
from ontoextract.page.size_limits import MAX_CHARACTERS, check_limit

UNKNOWN = "\ufffd"
"""The text of a glyph whose font does not say which character it is."""

_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi(?!um)|(?:cm|sf|ec)(?:ss)?bx", re.I)
_TEX_CHARACTERS = {
    **dict(enumerate("`´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹›“”„«»–—")),
    **dict(enumerate(["ı", "ȷ", "ff", "fi", "fl", "ffi", "ffl"], start=25)),
    **{code: chr(code) for code in range(0xC0, 0xFF)},
    0x88: "•",
    0xFF: "ß",
}
"""TeX's bitmap fonts name no characters. These are the codes of its T1 encoding, and the bullet of TS1."""
_MAX_STROKE_POINTS = 2.5
_DOT_POINTS = (1.5, 7)
_FIELD_TEXT_POINTS = 10
_HIDDEN_FLAG = 2


@dataclass(slots=True)
class Glyph:
    """One drawn character. Its position is in points, on the page turned so that its line is horizontal."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    struck: bool = False
    link: str | None = None

    @property
    def centre(self) -> float:
        return (self.left + self.right) / 2


class Stroke(NamedTuple):
    """A thin straight line."""

    start: Point
    end: Point


@dataclass
class Drawing:
    """What one page draws."""

    glyphs: dict[int, list[Glyph]] = field(default_factory=dict)
    """By the angle of their line in degrees, in the order of drawing."""
    strokes: list[Stroke] = field(default_factory=list)
    dots: list[Rect] = field(default_factory=list)
    """Small shapes, as which browsers draw bullets."""
    links: list[tuple[Rect, str]] = field(default_factory=list)


def turned(point: Point, degrees: int) -> Point:
    """Return the point's position once the page is turned so that lines at this angle are horizontal."""
    if not degrees:
        return point
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return point[0] * cosine + point[1] * sine, point[1] * cosine - point[0] * sine


def draw_pages(pages: Sequence[PDFPage]) -> Iterator[Drawing]:
    """Yield what each page draws, with its form objects, its filled-in fields and its annotations."""
    resources = PDFResourceManager()
    recorder = _Recorder(resources)
    for page in pages:
        PDFPageInterpreter(resources, recorder).process_page(page)
        for annotation in list_value(page.annots or []):
            recorder.annotate(dict_value(annotation))
        yield recorder.drawing


class _Recorder(PDFTextDevice):
    """A pdfminer device that records the current page's drawing."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.drawing = Drawing()
        self._page_matrix = MATRIX_IDENTITY
        self._outer_matrices: list[Matrix | None] = []
        self._count = 0

    def begin_page(self, page: PDFPage, ctm: Matrix) -> None:
        self.drawing, self._page_matrix = Drawing(), ctm

    def begin_figure(self, name: str, bbox: Rect, matrix: Matrix) -> None:
        self._outer_matrices.append(self.ctm)

    def end_figure(self, name: str) -> None:
        self.ctm = self._outer_matrices.pop()  # pdfminer would leave the form's matrix in force

    def render_char(
        self, matrix: Matrix, font: PDFFont, fontsize: float, scaling: float, rise: float, cid: int, *_: object
    ) -> float:
        advance = font.char_width(cid) * fontsize * scaling
        a, b, c, d, _e, _f = matrix
        if (scale := math.hypot(a, b)) and (size := abs(fontsize * (a * d - b * c)) / scale):
            angle = round(math.degrees(math.atan2(b * fontsize, a * fontsize))) % 360
            left, baseline = turned(apply_matrix_pt(matrix, (0, rise)), angle)
            bold = _BOLD_FONT.search(str(font.fontname)) is not None
            self._add(Glyph(_character(font, cid), left, left + abs(advance) * scale, baseline, size, bold), angle)
        return advance

    def paint_path(
        self, graphicstate: PDFGraphicState, stroke: bool, fill: bool, evenodd: bool, path: Sequence[PathSegment]
    ) -> None:
        shapes: list[list[Point]] = []
        for segment in path:
            if segment[0] == "m":
                shapes.append([])
            if shapes and len(segment) > 2:
                x, y = map(num_value, segment[-2:])
                shapes[-1].append(apply_matrix_pt(self.ctm or MATRIX_IDENTITY, (x, y)))
        for points in shapes:
            left, bottom, right, top = box = get_bound(points)
            thin, long = sorted((right - left, top - bottom))
            if len(points) == 2:
                self.drawing.strokes.append(Stroke(*points))
            elif _DOT_POINTS[0] < thin <= long < min(_DOT_POINTS[1], 1.2 * thin):
                self.drawing.dots.append(box)
            elif thin <= _MAX_STROKE_POINTS:
                self.drawing.strokes.append(_centre_line(box))

    def annotate(self, annotation: dict[str, Any]) -> None:
        """Record a link, a reader's strike-out, a typed note or the value of a text field."""
        boxes = self._boxes(annotation.get("QuadPoints"), 8) or self._boxes(annotation.get("Rect"), 4)
        if not boxes or int(num_value(annotation.get("F", 0))) & _HIDDEN_FLAG:
            return
        match literal_name(resolve1(annotation.get("Subtype"))):
            case "Link" if target := _string(dict_value(annotation.get("A", {})).get("URI")):
                self.drawing.links += [(box, target) for box in boxes]
            case "StrikeOut":
                self.drawing.strokes += map(_centre_line, boxes)
            case "FreeText":
                self._write(_string(annotation.get("Contents")), boxes[0])
            case "Widget":
                self._write(_string(annotation.get("V") or dict_value(annotation.get("Parent", {})).get("V")), boxes[0])

    def _boxes(self, array: object, numbers_per_box: int) -> list[Rect]:
        numbers = [num_value(number) for number in list_value(array or [])]
        points = [apply_matrix_pt(self._page_matrix, point) for point in zip(numbers[::2], numbers[1::2], strict=False)]
        step = numbers_per_box // 2
        return [get_bound(points[start : start + step]) for start in range(0, len(points), step)]

    def _write(self, text: str, box: Rect) -> None:
        left, bottom, right, top = box
        size = _FIELD_TEXT_POINTS
        first_baseline = max(top - size - 2, bottom + 2) if "\n" in text else (bottom + top) / 2 - size / 3
        for number, line in enumerate(text.split("\n")):
            end = min(right, left + len(line) * size / 2)
            self._add(Glyph(" ".join(line.split()), left, end, first_baseline - number * size, size), 0)

    def _add(self, glyph: Glyph, angle: int) -> None:
        self._count += len(glyph.text)
        check_limit(self._count, MAX_CHARACTERS, "characters of text")
        if glyph.text:
            self.drawing.glyphs.setdefault(angle, []).append(glyph)


def _character(font: PDFFont, cid: int) -> str:
    if isinstance(font, PDFType3Font) and not font.unicode_map and cid in _TEX_CHARACTERS:
        return _TEX_CHARACTERS[cid]
    try:
        text = font.to_unichr(cid)
    except PDFUnicodeNotDefined:
        return UNKNOWN
    return text if text.isascii() and text.isprintable() else clean_text(text.replace("\xad", "-")).replace("\n", " ")


def _centre_line(box: Rect) -> Stroke:
    left, bottom, right, top = box
    if right - left >= top - bottom:
        return Stroke((left, (bottom + top) / 2), (right, (bottom + top) / 2))
    return Stroke(((left + right) / 2, bottom), ((left + right) / 2, top))


def _string(value: object) -> str:
    value = resolve1(value)
    return clean_text(decode_text(value)).strip() if isinstance(value, bytes) else ""
