"""What a fit must not break: the examples in the Turtle, and the floors of the sets of pages that it is fitted on."""

import json
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from corpora import PAGE_SETS
from pyoxigraph import NamedNode

from ontoextract.authoring.checks.example_checks import check_example, examples_of
from ontoextract.authoring.checks.mistakes import SourceLocator
from ontoextract.authoring.key_targets import all_targets
from ontoextract.authoring.learning.observations import KIND
from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import EX, local_name

FLOORS = Path(__file__).resolve().parents[2] / "benchmarks" / "floors.toml"
EXAMPLES = "examples"


class Breach(NamedTuple):
    """Something that holds with the hand-set weights and fails with the fitted ones."""

    description: str
    harm: dict[str, float]
    """How much worse each part does. A part is a field, or the kinds of page."""


class Guards:
    """Compares domains with fitted weights against the one with the hand-set weights."""

    def __init__(self, shared: Path, hand_set: Domain) -> None:
        self._shared, self._hand_set = shared, hand_set
        self._floors = tomllib.loads(FLOORS.read_text(encoding="utf-8"))
        self.names = [EXAMPLES, *(name for name in PAGE_SETS if name in self._floors)]

    def breach(self, name: str, fitted: Domain) -> Breach | None:
        return next(self._example_breaches(fitted) if name == EXAMPLES else self._floor_breaches(name, fitted), None)

    def _example_breaches(self, fitted: Domain) -> Iterator[Breach]:
        for finder, message in _failed_examples(fitted):
            if (finder, message) not in _failed_examples(self._hand_set):
                field = fitted.triples.named(finder, EX.fills) or finder
                yield Breach(f"{fitted.triples.short(finder)} {message}", {local_name(field): 1})

    def _floor_breaches(self, name: str, fitted: Domain) -> Iterator[Breach]:
        after = _figures(self._shared, name, fitted)
        for side, sign in (("at_least", 1), ("at_most", -1)):
            for figure, bound in self._floors[name].get(side, {}).items():
                if sign * after[figure] < sign * bound:
                    before = _figures(self._shared, name, self._hand_set)
                    if sign * after[figure] < sign * before[figure]:
                        yield Breach(f"{name} has {figure} {after[figure]}", self._harm(before, after))

    def _harm(self, before: dict[str, float], after: dict[str, float]) -> dict[str, float]:
        harm = {KIND: before["kind_accuracy"] - after["kind_accuracy"] + after["false_events"] - before["false_events"]}
        for key, part in parts_by_key(self._hand_set).items():
            harm[part] = harm.get(part, 0) + before.get(key, 0) - after.get(key, 0)
        return harm


def parts_by_key(domain: Domain) -> dict[str, str]:
    """Map each key of the record to the name of the field that fills it."""
    subjects = [wrapper for wrapper in domain.extraction.wrappers if not wrapper.entry_marks]
    return {target.key: local_name(target.field.iri) for target in all_targets(domain, subjects)}


@cache
def _failed_examples(domain: Domain) -> list[tuple[NamedNode, str]]:
    locator = SourceLocator(domain.triples)
    return [
        (finder, mistake.message)
        for finder, kind, example in examples_of(domain)
        for mistake in check_example(domain, locator, finder, kind, example)
        if isinstance(finder, NamedNode)
    ]


@cache
def _figures(shared: Path, name: str, domain: Domain) -> dict[str, float]:
    command = [sys.executable, shared / "tools/score.py", shared / "corpus" / name, "--json"]
    command += ["--command", shlex.join([sys.executable, "-m", "ontoextract"]), "--domain", domain.reference]
    return dict(json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout))
