"""How terms are written for a target, and known again when it gives them back in a spelling of its own."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from decimal import Decimal

from pyoxigraph import Literal, Quad

_XSD = "http://www.w3.org/2001/XMLSchema#"
_ESCAPE = re.compile(r"\\\\[uU]|\\.")
_EXACT_NUMBER = re.compile(r"decimal|.*[iI]nteger|(unsigned)?(long|int|short|byte)", re.IGNORECASE)


def statement(quad: Quad) -> str:
    """One line that is both N-Triples and SPARQL.

    A server may read \\u escapes before it parses (SPARQL 1.1 Query, 19.2), so a "u" after a backslash of the text
    is itself escaped.
    """
    line = f"{quad.triple} .\n"
    return _ESCAPE.sub(_defuse, line) if "\\\\" in line else line


def _defuse(escape: re.Match[str]) -> str:
    return escape[0] if len(escape[0]) == 2 else f"\\\\\\u{ord(escape[0][2]):04X}"


def meaning(term: object) -> str:
    """The same for all spellings of a value: Virtuoso gives back true as 1, and rounds numbers."""
    if not isinstance(term, Literal) or not term.datatype.value.startswith(_XSD):
        return str(term)
    kind, text = term.datatype.value.removeprefix(_XSD), term.value
    with suppress(ValueError, ArithmeticError):
        if kind == "boolean":
            return f"number {int(text in ('true', '1'))}"
        if kind in ("double", "float"):
            return f"about {float(text):.{12 if kind == 'double' else 6}g}"
        if _EXACT_NUMBER.fullmatch(kind):
            return f"number {round(Decimal(text), 12).normalize():f}"
        if kind in ("dateTime", "dateTimeStamp"):
            moment = datetime.fromisoformat(text)
            return f"moment {moment.astimezone(UTC) if moment.tzinfo else moment}"
        if kind in ("gYear", "gYearMonth"):
            return f"{kind} {text[: 4 if kind == 'gYear' else 7]}"
    return str(term)
