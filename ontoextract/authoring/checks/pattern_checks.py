"""Regular expressions that are broken, or that backtrack without end on a text made to provoke them."""

import json
import re
import signal
import string
import subprocess
import sys
from collections.abc import Iterator, Sequence
from re import _compiler, _parser  # type: ignore[attr-defined]  # no public interface gives a pattern's structure
from typing import Any

from ontoextract.authoring.checks import pattern_timer as stopwatch
from ontoextract.authoring.checks.mistakes import Mistake, Places
from ontoextract.errors import OntoextractError
from ontoextract.rdf.namespaces import EX, REC, SH

_PATTERNS = {EX.pattern, EX.valueMatches, EX.blockMatches, EX.addressMatches, EX.namedBlock, REC.pattern, SH.pattern}
_LENGTH = 2500
"""Enough to stop a cubic search, and too little to stop a quadratic one, which pages can bear."""
_FEWEST_RISKY_REPEATS = 10
_ALPHABET = "a1A " + string.printable + "éÉ€–"
_ENDINGS = ("\0", "\n")
_SHOWN = 24


def bad_patterns(places: Places) -> Iterator[Mistake]:
    sound = []
    for subject, predicate, value in places.triples.statements():
        if predicate in _PATTERNS:
            try:
                re.compile(value.value)
                sound.append((subject, predicate, value))
            except (re.error, OverflowError) as error:
                yield places.mistake(subject, predicate, value, f"has a broken pattern, {value}: {error}")
    for index, text in _runaways([value.value for _, _, value in sound]):
        cause = f"it takes over {stopwatch.MOST_SECONDS:g} s on {len(text)} characters such as {text[:_SHOWN]!r}"
        yield places.mistake(*sound[index], f"has a runaway pattern, {sound[index][2]}: {cause}")


def _runaways(patterns: Sequence[str]) -> Iterator[tuple[int, str]]:
    trials = [(pattern, _provocations(pattern)) for pattern in patterns]
    start = 0
    while start < len(trials):
        command = [sys.executable, "-I", stopwatch.__file__]
        done = subprocess.run(command, input=json.dumps(trials[start:]), capture_output=True, text=True, check=False)
        if done.returncode == 0:
            return
        if done.returncode != -signal.SIGPROF:
            raise OntoextractError(f"the patterns could not be timed: {done.stderr[-200:] or done.returncode}")
        index, number = map(int, done.stdout.split()[-2:])
        yield start + index, trials[start + index][1][number]
        start += index + 1


def _provocations(pattern: str) -> list[str]:
    """For each repeat: what leads up to it, its body many times, and then something that makes the match fail."""
    pumps: list[tuple[str, str]] = []
    _sample(_parser.parse(pattern), "", pumps)
    return [lead + body * (_LENGTH // len(body)) + end for lead, body in dict.fromkeys(pumps) for end in _ENDINGS]


def _sample(nodes: Any, lead: str, pumps: list[tuple[str, str]]) -> str:
    """A text that the nodes match, as a rule. Each repeat among them is noted in `pumps`."""
    text = ""
    for node in nodes:
        operator, operand = node[0].name, node[1]
        if operator.endswith("_REPEAT"):
            least, most, inner = operand
            body = _sample(inner, lead + text, pumps)
            if most >= _FEWEST_RISKY_REPEATS:
                pumps += ((lead + text, it) for it in (body, *_characters(inner)[:1]) if it)
            text += body * min(least, _LENGTH)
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
    """Those that the nodes match alone."""
    return list(filter(_compiler.compile(nodes).fullmatch, _ALPHABET))
