"""The alerts of `watch`, as a table, as Markdown or as JSON Lines."""

import sys
from collections.abc import Iterator, Sequence

from rich.table import Table
from rich.text import Text

from ontoextract.cli.output.terminal import show, styled
from ontoextract.cli.parameters import AlertFormat
from ontoextract.common.safe_text import json_line
from ontoextract.events.alerts.alert import Alert, Citation
from ontoextract.events.alerts.alert_markdown import write_markdown

_STYLES = {"new": "green", "moved": "yellow", "unsure": "yellow", "no-deadline": "yellow"}


def print_alerts(alerts: Sequence[Alert], format_: AlertFormat) -> None:
    """Print the alerts, or nothing at all if there are none. Raise if standard output does not take them."""
    if format_ is AlertFormat.JSONL:
        sys.stdout.writelines(json_line(alert.as_json()) for alert in alerts)
    elif format_ is AlertFormat.MARKDOWN:
        sys.stdout.write(write_markdown(alerts))
    elif alerts:
        table = Table.grid(padding=(0, 2))
        table.add_column(no_wrap=True)
        table.add_column(overflow="fold")
        for alert in alerts:
            style = "red" if alert.earlier else _STYLES.get(alert.alert, "red")
            table.add_row(styled(alert.alert, style), Text("\n").join(_lines(alert)))
        show(table)
    sys.stdout.flush()


def _lines(alert: Alert) -> Iterator[Text]:
    yield styled(alert.message, "bold")
    for citation in (Citation(quote=alert.quote, source=alert.source), *alert.details):
        quote = f'"{citation.quote.strip()}"' if citation.quote else None
        parts = ((citation.text, ""), (quote, ""), (citation.source, "dim"))
        if line := Text("  ").join(styled(text, style) for text, style in parts if text):
            yield Text("  ") + line
