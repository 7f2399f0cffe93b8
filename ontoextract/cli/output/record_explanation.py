"""What `explain` prints for a stored record."""

import os
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from ontoextract.cli.output.layout import section, two_columns
from ontoextract.cli.output.terminal import styled
from ontoextract.rdf.facts import Reasons
from ontoextract.services.explain_record import RecordExplanation
from ontoextract.store.curation.page_reasons import ExplainedPage
from ontoextract.store.curation.value_reasons import LosingValue, WinningValue

_SURE = 0.95
_MAX_JOIN_SIGNALS = 2
_MAX_VALUE_SIGNALS = 3
_MAX_SUBJECT_LENGTH = 40
_MAX_QUOTE_LENGTH = 80
_OUTCOMES = {
    "outscored": "outscored",
    "tied": "tied, and is older or has less support",
    "corrected": "overruled by the correction",
    "implausible": "implausible",
    "withheld": "withheld by SHACL: it contradicts the other values",
}


def format_record_explanation(record: RecordExplanation, max_rivals: int) -> Iterator[RenderableType]:
    """Yield the sections of a record's explanation. Sources are shown without the folder that they share."""
    folder = _shared_folder([page.source for page in record.pages])
    count = f"{len(record.pages)} {'page' if len(record.pages) == 1 else 'pages'}"
    yield Text("  ").join([styled(record.id, "bold"), styled(f"{count} in {folder}" if folder else count, "dim")])
    writer = _Writer(folder)
    yield from section("Pages", writer.pages(record.pages))
    yield from section("Values", writer.values(record.values, max_rivals))
    yield from section("Left out", writer.left_out(record.left_out if max_rivals else ()))


class _Writer:
    """Builds the tables, naming sources from one folder."""

    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._last_quote = ""

    def pages(self, pages: Sequence[ExplainedPage]) -> Table:
        table = Table.grid(padding=(0, 2))
        for style in ("cyan", "bold", ""):
            table.add_column(style=style, overflow="fold")
        for page in pages:
            about = ("front page",) if page.is_front_page else page.about or (page.kind,)
            lines = []
            for join in page.joins:
                relation = f"{join.relation} {self._name(join.other)}" if join.other else join.relation
                support = tuple(signal for signal in join.signals if signal[1] > 0)
                lines.append(Text.assemble(styled(relation), _signals(support, _MAX_JOIN_SIGNALS)))
            if page.ignored:
                lines.append(styled(f"not taken from it: {', '.join(page.ignored)}", "yellow"))
            subject = _shortened(": ".join(about), _MAX_SUBJECT_LENGTH)
            table.add_row(styled(self._name(page.source)), styled(subject), Text("\n").join(lines))
        return table

    def values(self, values: Sequence[WinningValue], max_rivals: int) -> Table:
        table = two_columns()
        for key, grouped in groupby(values, key=lambda value: _split_field(value.field)[0]):
            group = list(grouped)
            collected = [value for value in group if value.is_list_item and not value.rivals and len(group) > 1]
            lines = [line for value in group if value not in collected for line in self._winner(value, max_rivals)]
            if collected:
                sources = list(dict.fromkeys(source for value in collected for source in value.sources))
                count = f"{len(collected)} {'more' if lines else 'values'}"
                lines.append(_spaced(styled(count, "bold"), self._sources(sources)))
            table.add_row(styled(key), Text("\n").join(lines))
        return table

    def left_out(self, values: Sequence[LosingValue]) -> Table:
        table = two_columns()
        for value in values:
            key, qualifier = _split_field(value.field)
            table.add_row(styled(key), Text("\n").join(self._loser(value, f"{value.value} {qualifier}".strip())))
        return table

    def _winner(self, value: WinningValue, max_rivals: int) -> Iterator[Text]:
        notes = [*value.steps, *([f"confidence {value.confidence:.2f}"] if value.confidence < _SURE else [])]
        yield _spaced(
            styled(value.value, "bold"),
            styled(_split_field(value.field)[1]),
            self._quote(value.quote if value.quote != value.value else ""),
            self._sources(value.sources),
            styled(", ".join(notes), "dim"),
        )
        for rival in value.rivals[:max_rivals]:
            yield from (Text.assemble("  ", line) for line in self._loser(rival, f"not {rival.value}"))
        if max_rivals and len(value.rivals) > max_rivals:
            yield styled(f"  and {len(value.rivals) - max_rivals} more", "dim")

    def _loser(self, value: LosingValue, heading: str) -> Iterator[Text]:
        yield _spaced(styled(heading, "yellow"), self._quote(value.quote), self._sources(value.sources))
        yield Text.assemble("  ", _OUTCOMES[value.outcome], _signals(value.signals, _MAX_VALUE_SIGNALS))

    def _quote(self, quote: str) -> Text:
        """Return the quote, or nothing if the line above has it too."""
        is_new, self._last_quote = quote != self._last_quote, quote
        return styled(f'"{_shortened(quote, _MAX_QUOTE_LENGTH)}"' if quote and is_new else "", "green")

    def _sources(self, sources: Sequence[str]) -> Text:
        more = f" +{len(sources) - 1}" if len(sources) > 1 else ""
        return styled(self._name(sources[0]) + more, "cyan")

    def _name(self, source: str) -> str:
        return source.removeprefix(self._folder) or "./"


def _shared_folder(sources: list[str]) -> str:
    """Return the folder, or the address of one, in which all the sources lie. A bare scheme is none."""
    first = sources[0]
    folders = (first[: index + 1] for index, character in enumerate(first) if character in ("/", os.sep))
    shared = [folder for folder in folders if all(source.startswith(folder) for source in sources)]
    folder = shared[-1] if shared else ""
    return "" if folder.endswith("//") or len(folder) == 1 else folder


def _split_field(field: str) -> tuple[str, str]:
    """Split a field's name into the record's key and the bracket that tells its parts apart."""
    key, _, qualifier = field.partition(" ")
    return key, qualifier


def _shortened(text: str, length: int) -> str:
    """Cut the middle out of a long text, since a label and its value are usually at its ends."""
    if len(text) <= length:
        return text
    head, tail = text[: length // 2], text[-(length // 2) :]
    return f"{head.rpartition(' ')[0] or head} … {tail.partition(' ')[2] or tail}"


def _spaced(*parts: Text) -> Text:
    return Text("  ").join(part for part in parts if part.plain)


def _signals(reasons: Reasons, max_count: int) -> Text:
    """List the strongest signals after a colon, or nothing if there are none."""
    strongest = sorted((reason for reason in reasons if round(reason[1], 1)), key=lambda reason: -abs(reason[1]))
    listed = ", ".join(f"{name} {weight:+.1f}" for name, weight in strongest[:max_count])
    return styled(f": {listed}" if listed else "", "dim")
