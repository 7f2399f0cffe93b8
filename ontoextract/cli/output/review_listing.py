"""The entries of `review`, as a table in sections or as JSON Lines."""

import os
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date
from itertools import groupby
from pathlib import Path

from rich.console import Group, RenderableType
from rich.padding import Padding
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
_MAX_RECORD_WIDTH = 24


def print_review_lines(entries: Sequence[ReviewEntry]) -> None:
    sys.stdout.writelines(json_line(entry.as_json()) for entry in entries)


def print_review_table(entries: Sequence[ReviewEntry], hidden: int, today: date) -> None:
    """Print entries that are in the queue's order, and say how many more there are on request."""
    for section, group in groupby(entries, key=lambda entry: entry.section):
        table = Table.grid(padding=(0, 2))
        table.add_column(overflow="fold", max_width=_MAX_RECORD_WIDTH)
        table.add_column(overflow="fold")
        for _, of_record in groupby(group, key=lambda entry: (entry.path, section == "due" and entry.due)):
            first, *others = of_record
            lines = [line for entry in (first, *others) for line in _lines(entry)]
            table.add_row(_margin(first, today), Group(*lines))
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
    when = f"in {days} days" if days > 1 else "tomorrow" if days == 1 else "today"
    return Text("\n").join([name, styled(when, "yellow")])


def _lines(entry: ReviewEntry) -> Iterator[RenderableType]:
    """Yield a line that says what is the matter, and below it the message, the quote and the rivals."""
    is_about_confidence = entry.concern in ("conflict", "doubtful")
    verdict = entry.concern
    if is_about_confidence and entry.probability is not None:
        verdict += f", {entry.probability:.0%} sure"
    yield _spaced((entry.field, "cyan"), (entry.value, "bold"), (verdict, "yellow" if is_about_confidence else "red"))
    evidence = _spaced((_quoted(entry.quote), ""), (entry.source and _shortened(entry.source), "dim"))
    details = [line for line in (styled(entry.message or ""), evidence) if line]
    rivals: dict[str | None, list[ConflictingValue]] = {}
    for rival in entry.rivals:
        rivals.setdefault(rival.value, []).append(rival)
    for value, (first, *others) in list(rivals.items())[:_MAX_RIVALS]:
        source = _shortened(first.source, entry.source) if first.source and first.source != entry.source else ""
        where = f"{source} +{len(others)}".strip() if others else source
        details.append(_spaced((f"or {value}", "bold"), (_quoted(first.quote), ""), (where, "dim")))
    if len(rivals) > _MAX_RIVALS:
        details.append(styled(f"or {len(rivals) - _MAX_RIVALS} more", "dim"))
    yield from (Padding(line, (0, 0, 0, 2), expand=False) for line in details)


def _spaced(*parts: tuple[str | None, str]) -> Text:
    """Join the texts that are not empty, each in its style."""
    return Text("  ").join(styled(text, style) for text, style in parts if text)


def _quoted(quote: str | None) -> str | None:
    return f'"{" ".join(quote.split())}"' if quote else None


def _shortened(source: str, beside: str | None = None) -> str:
    """Return a source without the folder of the one that is shown above it, or else without the working folder."""
    folder = (beside or "").rpartition("/")[0]
    if folder and source.startswith(f"{folder}/") and source != f"{folder}/":
        return "…" + source.removeprefix(folder)
    return source.removeprefix(f"{Path.cwd()}{os.sep}")
