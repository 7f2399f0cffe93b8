"""The entries of `review`, as a table in sections or as JSON Lines."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path
from textwrap import shorten

from rich.table import Table
from rich.text import Text

from ontoextract.cli.output.layout import indented
from ontoextract.cli.output.terminal import note, show, styled
from ontoextract.common.safe_text import json_line
from ontoextract.services.review import ConflictingValue, ReviewEntry

_TITLES = {
    "due": "Coming dates",
    "problems": "Missing or gone wrong",
    "values": "Other unsure values",
    "on-request": "Past, minor or sure",
}
_MAX_RIVALS = 3
_MAX_QUOTE_LENGTH = 110
_MAX_RECORD_WIDTH = 24


def print_review_lines(entries: Sequence[ReviewEntry]) -> None:
    sys.stdout.writelines(json_line(entry.as_json()) for entry in entries)


def print_review_table(entries: Sequence[ReviewEntry], hidden: int, today: date) -> None:
    """Print entries that are in the queue's order, and say how many more there are on request."""
    for section, group in groupby(entries, key=lambda entry: entry.section):
        table = Table.grid(padding=(0, 2))
        table.add_column(overflow="fold", max_width=_MAX_RECORD_WIDTH)
        table.add_column(overflow="fold")
        for entry in group:
            table.add_row(_margin(entry, today), Text("\n").join(_lines(entry)))
            table.add_row()
        show(styled(_TITLES[section], "bold underline"), "", indented(table))
    more = f" --all lists {hidden}{' more' if entries else ''}: past, minor or sure." if hidden else ""
    if entries:
        concerns = Counter(entry.concern for entry in entries)
        counts = ", ".join(f"{number} {concern}" for concern, number in concerns.most_common())
        note(f"To review: {counts}. Use `ontoextract correct` to resolve them.{more}")
    else:
        note(f"Nothing to review.{more}")


def _margin(entry: ReviewEntry, today: date) -> Text:
    """Return the record's name as `correct` takes it and, for a coming date, how far away that is."""
    name = styled(entry.path.rpartition("/")[2], "bold") if entry.path else styled("in no record", "dim")
    if entry.section != "due" or not entry.due:
        return name
    days = (date.fromisoformat(entry.due) - today).days
    return Text("\n").join([name, styled({0: "today", 1: "tomorrow"}.get(days, f"in {days} days"), "yellow")])


def _lines(entry: ReviewEntry) -> Iterator[Text]:
    is_about_confidence = entry.concern in ("conflict", "doubtful")
    verdict = entry.concern
    if is_about_confidence and entry.probability is not None:
        verdict += f", {entry.probability:.0%} sure"
    heading = [styled(entry.field, "cyan")] if entry.field else []
    if entry.value:
        heading.append(styled(entry.value, "bold"))
    yield Text("  ").join([*heading, styled(verdict, "yellow" if is_about_confidence else "red")])
    if entry.message:
        yield styled(entry.message)
    if entry.quote or entry.source:
        yield _evidence(entry, entry.source)
    rivals: dict[str | None, list[ConflictingValue]] = {}
    for rival in entry.rivals:
        rivals.setdefault(rival.value, []).append(rival)
    for value, (first, *others) in list(rivals.items())[:_MAX_RIVALS]:
        source = None if first.source == entry.source else first.source
        line = Text.assemble("or ", styled(value, "bold"), "  ", _evidence(first, source, entry.source))
        yield line + styled(f" +{len(others)}" if others else "", "dim")
    if len(rivals) > _MAX_RIVALS:
        yield styled(f"or {len(rivals) - _MAX_RIVALS} more", "dim")


def _evidence(value: ReviewEntry | ConflictingValue, source: str | None, beside: str | None = None) -> Text:
    parts = []
    if value.quote:
        quote = shorten(value.quote, _MAX_QUOTE_LENGTH, placeholder="…")
        parts.append(styled(f'"{quote if quote != "…" else value.quote[:_MAX_QUOTE_LENGTH] + quote}"'))
    if source:
        parts.append(styled(_shortened(source, beside), "dim"))
    return Text("  ").join(parts)


def _shortened(source: str, beside: str | None) -> str:
    """Return a source without the folder of the one that is shown above it, or else without the working folder."""
    folder = (beside or "").rpartition("/")[0]
    if folder and source.startswith(f"{folder}/") and source != f"{folder}/":
        return "…" + source.removeprefix(folder)
    return source.removeprefix(f"{Path.cwd()}{os.sep}")
