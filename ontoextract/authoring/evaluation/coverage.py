"""Precision against coverage: how often the values are right that reach a confidence, and how many reach it."""

from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from ontoextract.rdf.facts import SURE

LEVELS = (0.5, 0.8, 0.9, SURE, 0.99)
_COLUMNS = 4
_PANEL_WIDTH, _PANEL_HEIGHT = 210, 150
_LEFT, _TOP, _PLOT_WIDTH, _PLOT_HEIGHT = 42, 26, 150, 92
_LOWEST_PRECISIONS = (90, 80, 50, 0)
_STYLE = """text { font: 11px sans-serif; fill: #444 } .name { font-weight: bold; fill: #111 }
.frame { fill: none; stroke: #bbb }
polyline { fill: none; stroke: #1f6f8b; stroke-width: 2 } circle { fill: #c2410c }"""


class Judged(NamedTuple):
    """One stated value."""

    confidence: float
    is_right: bool


class CoveragePoint(NamedTuple):
    """The values that have at least this confidence. Both shares are percentages."""

    confidence: float
    coverage: float
    precision: float | None
    """None if no value has that confidence."""


def coverage_at(confidence: float, values: Sequence[Judged]) -> CoveragePoint:
    kept = [value.is_right for value in values if value.confidence >= confidence]
    precision = round(100 * sum(kept) / len(kept), 1) if kept else None
    return CoveragePoint(confidence, round(100 * len(kept) / len(values), 1), precision)


def coverage_svg(fields: Mapping[str, Sequence[Judged]]) -> str:
    """Draw a curve for each field, with a dot where its values are sure."""
    curves = {
        key: [coverage_at(level, values) for level in sorted({value.confidence for value in values})]
        for key, values in fields.items()
    }
    lowest = min((point.precision or 0 for curve in curves.values() for point in curve), default=100)
    floor = next(floor for floor in _LOWEST_PRECISIONS if floor <= lowest)
    panels = (
        f'<g transform="translate({index % _COLUMNS * _PANEL_WIDTH} {index // _COLUMNS * _PANEL_HEIGHT})">'
        f"{_panel(key, curve, coverage_at(SURE, fields[key]), floor)}</g>\n"
        for index, (key, curve) in enumerate(curves.items())
    )
    width, height = _COLUMNS * _PANEL_WIDTH, -(-len(curves) // _COLUMNS) * _PANEL_HEIGHT + _TOP
    caption = f"Precision (up) against coverage (across), in percent. The dot marks a confidence of {SURE} or more."
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" role="img">\n'
        f'<title>{caption}</title><style>{_STYLE}</style><rect width="100%" height="100%" fill="#fff"/>\n'
        f'{"".join(panels)}<text x="{_LEFT}" y="{height - 10}">{caption}</text></svg>\n'
    )


def _panel(key: str, curve: Sequence[CoveragePoint], sure: CoveragePoint, floor: int) -> str:
    def position(point: CoveragePoint) -> tuple[float, float]:
        drop = (100 - (point.precision or 0)) / (100 - floor)
        return round(_LEFT + _PLOT_WIDTH * point.coverage / 100, 1), round(_TOP + _PLOT_HEIGHT * drop, 1)

    bottom, right = _TOP + _PLOT_HEIGHT, _LEFT + _PLOT_WIDTH
    points = " ".join(f"{x},{y}" for x, y in map(position, curve))
    x, y = position(sure)
    return (
        f'<text class="name" x="{_LEFT}" y="{_TOP - 8}">{escape(key)}</text>'
        f'<rect class="frame" x="{_LEFT}" y="{_TOP}" width="{_PLOT_WIDTH}" height="{_PLOT_HEIGHT}"/>'
        f'<g text-anchor="end"><text x="{_LEFT - 4}" y="{_TOP + 4}">100</text>'
        f'<text x="{_LEFT - 4}" y="{bottom + 4}">{floor}</text><text x="{right}" y="{bottom + 14}">100</text></g>'
        f'<text x="{_LEFT}" y="{bottom + 14}">0</text><polyline points="{points}"/>'
        + (f'<circle cx="{x}" cy="{y}" r="4"/>' if sure.precision is not None else "")
    )
