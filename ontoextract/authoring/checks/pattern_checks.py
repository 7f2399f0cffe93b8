"""Find regular expressions that do not compile, or that backtrack catastrophically."""

import json
import re
import signal
import string
import subprocess
import sys
from collections.abc import Iterator, Sequence
from re import _compiler, _parser  # type: ignore[attr-defined]  # no public interface gives a pattern's structure
from typing import Any

from ontoextract.authoring.checks import pattern_timer
from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import EX, REC, SH

_PATTERNS = {EX.pattern, EX.valueMatches, EX.blockMatches, EX.addressMatches, EX.namedBlock, REC.pattern, SH.pattern}
_TEXT_LENGTH = 2500
"""Long enough to time out a cubic search, but not a quadratic one, which is tolerable on real pages."""
_MIN_RISKY_REPEATS = 10
_ALPHABET = "a1A " + string.printable + "éÉ€–"
_ENDINGS = ("\0", "\n")
_SHOWN_LENGTH = 24


def check_patterns(locator: SourceLocator) -> Iterator[Mistake]:
    valid = []
    for subject, predicate, value in locator.triples.statements():
        if predicate in _PATTERNS:
            try:
                re.compile(value.value)
                valid.append((subject, predicate, value))
            except (re.error, OverflowError) as error:
                yield locator.mistake(subject, predicate, value, f"has a broken pattern, {value}: {error}")
    for index, text in _time_patterns([value.value for _, _, value in valid]):
        cause = (
            f"it takes over {pattern_timer.MAX_SECONDS:g} s on {len(text)} characters such as {text[:_SHOWN_LENGTH]!r}"
        )
        yield locator.mistake(*valid[index], f"has a runaway pattern, {valid[index][2]}: {cause}")


def _time_patterns(patterns: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Yield the index of each pattern that times out in a subprocess, with the text on which it did."""
    trials = [(pattern, _worst_case_texts(pattern)) for pattern in patterns]
    start = 0
    while start < len(trials):
        command = [sys.executable, "-I", pattern_timer.__file__]
        done = subprocess.run(command, input=json.dumps(trials[start:]), capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return
        if done.returncode != -signal.SIGPROF:
            raise OntoextractError(f"the patterns could not be timed: {done.stderr[-200:] or done.returncode}")
        index, number = map(int, done.stdout.split()[-2:])
        yield start + index, trials[start + index][1][number]
        start += index + 1


def _worst_case_texts(pattern: str) -> list[str]:
    """Build a text for each repeat: a prefix that reaches it, its body many times, and an ending that fails."""
    pumps: list[tuple[str, str]] = []
    _sample(_parser.parse(pattern), "", pumps)
    return [lead + body * (_TEXT_LENGTH // len(body)) + end for lead, body in dict.fromkeys(pumps) for end in _ENDINGS]


def _sample(nodes: Any, lead: str, pumps: list[tuple[str, str]]) -> str:
    """Return a text that the parsed nodes usually match. Append each repeat's prefix and body to `pumps`."""
    text = ""
    for node in nodes:
        operator, operand = node[0].name, node[1]
        if operator.endswith("_REPEAT"):
            minimum, maximum, inner = operand
            body = _sample(inner, lead + text, pumps)
            if maximum >= _MIN_RISKY_REPEATS:
                pumps += ((lead + text, pump) for pump in (body, *_characters(inner)[:1]) if pump)
            text += body * min(minimum, _TEXT_LENGTH)
        elif operator == "BRANCH":
            branches = [_sample(branch, lead + text, pumps) for branch in operand[1]]
            text += branches[0]
        elif operator in ("SUBPATTERN", "ATOMIC_GROUP"):
            text += _sample(operand[-1] if operator == "SUBPATTERN" else operand, lead + text, pumps)
        elif operator.startswith("ASSERT"):
            _sample(operand[1], lead + text, pumps)
        elif operator == "LITERAL":
            text += chr(operand)
        elif operator in ("IN", "ANY", "NOT_LITERAL"):
            text += "".join(_characters(_parser.SubPattern(nodes.state, [node]))[:1])
    return text


def _characters(nodes: Any) -> list[str]:
    """Return the single characters that the nodes match."""
    return list(filter(_compiler.compile(nodes).fullmatch, _ALPHABET))
