"""A missing year, taken from the facts that a field names as its anchors."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from typing import cast

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Anchor
from ontoextract.extraction.comparisons import as_day
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.scene import Datum, Side

_NEIGHBOURHOOD = 600


def anchored(datum: Datum, anchors: Sequence[Anchor], workspace: Workspace) -> Datum:
    """By the first anchor that has a value. With none, the datum is in doubt."""
    if datum.unanchored is None:
        return datum
    for anchor in anchors:
        others = workspace.find(anchor.finder)
        if len(others) > 1:
            others = workspace.within(anchor.finder, Span(datum.start - _NEIGHBOURHOOD, datum.end + _NEIGHBOURHOOD))
        for other in sorted(others, key=lambda other: abs(other.start - datum.start)):
            if day := as_day(other.text):
                slack = timedelta(anchor.slack_days if anchor.side == "before" else -anchor.slack_days)
                return datum.unanchored.anchored(day + slack, cast(Side, anchor.side))
    return replace(datum, doubt=f'"{workspace.page[datum]}" has no year, and nothing on the page gives one')
