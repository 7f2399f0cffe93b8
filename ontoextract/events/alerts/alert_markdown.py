"""Writes alerts as Markdown, for an issue or a mail.

Text from pages goes into code spans wherever it could be read as anything but text. Backslashes would not do:
GitHub finds mentions, issue numbers and emoji after it has removed them.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from ontoextract.common.safe_text import printable
from ontoextract.events.alerts.alert import Alert, Citation
from ontoextract.events.formatting import safe_link

_ACTIVE = re.compile(r"[\\`*_\[\]<>&@#~|$]|:\S+:|://|www\.|gh-\d", re.IGNORECASE)
"""What Markdown or GitHub acts on within a line."""
_BLOCK_MARKER = re.compile(r"[-+=]+|\d+[.)]")
"""What Markdown acts on as the first word of a line."""


def write_markdown(alerts: Sequence[Alert]) -> str:
    """Return a section for each series, with a list of its alerts. With no alerts, return nothing."""
    sections = []
    for series, of_series in groupby(alerts, key=lambda alert: alert.series):
        lines = [line for alert in of_series for line in _alert_lines(alert)]
        sections.append("\n".join((f"### {markdown_text(series)}", "", *lines, "")))
    return "\n".join(sections)


def _alert_lines(alert: Alert) -> Iterator[str]:
    yield f"- **{alert.alert}** {markdown_text(alert.message)}"
    if evidence := _evidence(Citation(quote=alert.quote, source=alert.source)):
        yield f"  - {evidence}"
    yield from (f"  - {_evidence(detail)}" for detail in alert.details)


def _evidence(citation: Citation) -> str:
    link, quote = safe_link(citation.source), printable(citation.quote or "")
    parts = (markdown_text(citation.text or ""), quote and code_span(quote), link and f"<{link}>")
    return " · ".join(filter(None, parts))


def markdown_text(text: str) -> str:
    """Return the text on one line, with each word that could be markup in a code span."""
    return " ".join(
        code_span(word) if _ACTIVE.search(word) or (index == 0 and _BLOCK_MARKER.fullmatch(word)) else word
        for index, word in enumerate(printable(text).split())
    )


def code_span(text: str) -> str:
    """Return a code span whose fence is longer than any run of backticks in the text (CommonMark §6.1)."""
    longest = max(map(len, re.findall("`+", text)), default=0)
    fence, padding = "`" * (longest + 1), " " if longest else ""
    return f"{fence}{padding}{text}{padding}{fence}"
