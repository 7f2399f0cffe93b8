"""Finds the place of a query's syntax error, and says in plain words what is wrong there."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from itertools import accumulate
from typing import NamedTuple

from ontoextract.common.safe_text import printable
from ontoextract.errors import QueryError

Parser = Callable[[str], SyntaxError | None]
"""Returns the syntax error of a query, if it has one."""

KEYWORDS = (
    *("BASE", "PREFIX", "SELECT", "CONSTRUCT", "DESCRIBE", "ASK", "DISTINCT", "REDUCED", "AS", "FROM", "NAMED"),
    *("WHERE", "GRAPH", "OPTIONAL", "UNION", "MINUS", "FILTER", "BIND", "VALUES", "UNDEF", "NOT", "IN", "EXISTS"),
    *("GROUP", "BY", "HAVING", "ORDER", "ASC", "DESC", "LIMIT", "OFFSET", "SEPARATOR"),
    *("COUNT", "SUM", "MIN", "MAX", "AVG", "SAMPLE", "GROUP_CONCAT", "BOUND", "IF", "COALESCE", "DATATYPE", "IRI"),
    *("STR", "STRLEN", "STRSTARTS", "STRENDS", "STRBEFORE", "STRAFTER", "SUBSTR", "CONTAINS", "CONCAT", "REPLACE"),
    *("REGEX", "LCASE", "UCASE", "LANG", "LANGMATCHES", "ABS", "ROUND", "CEIL", "FLOOR", "NOW", "YEAR", "MONTH", "DAY"),
)
"""SPARQL's keywords and its commonest functions, for suggestions."""

_TOKEN = re.compile(
    r"""(?P<comment>\#[^\r\n]*)
    | (?P<long>"{3}|'{3}) (?:\\.|.)*? (?:(?P=long)|\Z)
    | (?P<quote>["']) (?:\\.|[^\r\n])*? (?:(?P=quote)|(?=[\r\n])|\Z)
    | <https?://[^<>\r\n]*> | <[^<>"{}\s]*>
    | <<\( | \)>> | \{\| | \|\}
    | (?:\\.|[^ \t\r\n{}()\[\],;"'\#<])+
    | <[<=]? | [^ \t\r\n]""",
    re.VERBOSE | re.DOTALL,
)
_GAP = "\n" + " " * 20
"""Longer than any keyword. Oxigraph reports an error up to a keyword's length after its place, often on a later line.
With this gap after each token, the reported place still tells which token it was."""
_PLACE = re.compile(r"error at (\d+):(\d+)")
_PREFIX = re.compile(r"(?:[^\W\d][\w.-]*)?:")
_CLOSERS = {"{": "}", "(": ")", "[": "]"}
_MAX_SHOWN = 40
_UNGROUPED = "a variable of this SELECT is neither in GROUP BY nor inside an aggregate, such as SAMPLE"
_RULES = {
    "variable that is unbound": ("SELECT", _UNGROUPED),
    "SELECT * is not": ("SELECT", "SELECT * cannot be used with GROUP BY: name the variables"),
    "Duplicated variable name": ("SELECT", "this SELECT names a variable twice"),
    "SELECT overrides": ("SELECT", "an AS of this SELECT names a variable that is already in use"),
    "BIND is overriding": ("BIND", "this BIND, or an earlier one, sets a variable that is already in use"),
    "VALUES clause rows": ("VALUES", "each row of VALUES needs one value, or UNDEF, for each variable"),
}
"""The rules beyond the grammar, by words of Oxigraph's message: the keyword to mark, and what to say."""


class _Failure(NamedTuple):
    token: int
    """The index of the token at which the parser gave up. After the last token, it is their number."""
    message: str


def explain_syntax_error(query: str, parse: Parser) -> QueryError:
    """Return the error for a query that does not parse. Its message has one line, and its `span` is what to mark."""
    tokens = [token for token in _TOKEN.finditer(query) if not token["comment"]]
    if not tokens:
        return QueryError("bad query: it is empty")
    index, cause = _diagnose([token[0] for token in tokens], parse)
    start, end = tokens[index].span()
    line, column = query.count("\n", 0, start) + 1, start - query.rfind("\n", 0, start)
    return QueryError(f"bad query: line {line}, column {column}: {cause}", span=(start, end))


def _diagnose(tokens: list[str], parse: Parser) -> tuple[int, str]:
    """Return the index of the token to mark, and what is wrong."""
    failure = _find_failure(tokens, parse)
    if failure is None:  # The gaps mended it, so the fault is in the spacing.
        return 0, "this is not valid SPARQL: check the spaces between its words"
    index = failure.token
    if broken_rule := _find_broken_rule(tokens, index, parse):
        return broken_rule
    if index == len(tokens):
        if (opener := _unclosed_bracket(tokens)) is not None:
            return opener, f"this '{tokens[opener]}' is never closed"
        return index - 1, f"the query ends too soon, after {_shown(tokens[-1])}"
    token = tokens[index]
    if "Prefix not found" in failure.message and (prefix := _unknown_prefix(token, parse)):
        return index, f"the prefix {_shown(prefix)} is not known: correct it, or declare it with PREFIX"
    if token.startswith("<") and "IRI parsing failed" in failure.message:
        return index, f"{_shown(token)} is not a valid IRI"
    if token[0] in "\"'" and parse(f"ASK {{ ?s ?p {token}\n}}"):
        return index, "this string is not closed, or has a backslash that must be doubled"
    return index, f"{_shown(token)} is not expected here{_suggestion(tokens, index, parse)}"


def _find_failure(tokens: Sequence[str], parse: Parser) -> _Failure | None:
    text = "".join(token + _GAP for token in tokens) + _GAP
    if not (error := parse(text)):
        return None
    place = _PLACE.match(str(error))
    line, column = map(int, place.groups()) if place else (1, 1)
    offset = sum(len(earlier) + 1 for earlier in text.split("\n")[: line - 1]) + column - 1
    next_starts = list(accumulate(len(token + _GAP) for token in tokens))
    return _Failure(bisect_right(next_starts, offset), str(error))


def _find_broken_rule(tokens: list[str], index: int, parse: Parser) -> tuple[int, str] | None:
    """Oxigraph checks a rule where a group or the query ends, and names it only if no text follows."""
    if tokens[index : index + 1] not in ([], ["}"]):
        return None
    for end in (index, index + 1):
        message = str(parse(" ".join(tokens[:end])))
        for words, (keyword, cause) in _RULES.items():
            if words in message:
                return _last_keyword(tokens[:end], keyword), cause
    return None


def _last_keyword(tokens: list[str], keyword: str) -> int:
    """Return the index of a keyword's last use outside any closed group, or else that of the last token."""
    depth = 0
    for index in reversed(range(len(tokens))):
        depth += (tokens[index] == "}") - (tokens[index] == "{")
        if depth <= 0 and tokens[index].upper() == keyword:
            return index
    return len(tokens) - 1


def _unclosed_bracket(tokens: list[str]) -> int | None:
    opened: list[int] = []
    for index, token in enumerate(tokens):
        if token in _CLOSERS:
            opened.append(index)
        elif opened and token == _CLOSERS[tokens[opened[-1]]]:
            opened.pop()
    return opened[-1] if opened else None


def _unknown_prefix(token: str, parse: Parser) -> str | None:
    """Return the first unknown prefix in a token, which may be a path of several names."""
    return next((prefix for prefix in _PREFIX.findall(token) if parse(f"ASK {{ {prefix}s ?p ?o }}")), None)


def _suggestion(tokens: list[str], index: int, parse: Parser) -> str:
    """Suggest a small change, if one takes the parser past the token."""

    def mends(*replacement: str) -> bool:
        failure = _find_failure([*tokens[:index], *replacement, *tokens[index + 1 :]], parse)
        return failure is None or failure.token >= index + len(replacement)

    token = tokens[index]
    for keyword in get_close_matches(token[:_MAX_SHOWN].upper(), KEYWORDS) if token[0].isalpha() else ():
        if ":" not in token and mends(keyword):
            return f": did you mean {keyword}?"
    for missing in ".)}":
        if mends(missing, token):
            return f": is a '{missing}' missing before it?"
    return ""


def _shown(token: str) -> str:
    return f"'{printable(token[:_MAX_SHOWN])}{'…' if len(token) > _MAX_SHOWN else ''}'"
