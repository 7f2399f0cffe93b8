"""What a fit must not break: the examples in the Turtle, and the floors of the sets of pages that it is fitted on."""

import json
import shlex
import subprocess
import sys
import tomllib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from tempfile import mkdtemp
from typing import NamedTuple

from corpora import PAGE_SETS

from ontoextract.authoring.checks.example_checks import check_example, examples_of
from ontoextract.authoring.checks.mistakes import SourceLocator
from ontoextract.authoring.evaluation.labelled_sets import LABELS_FILE
from ontoextract.domain.domain import Domain

FLOORS = Path(__file__).resolve().parents[2] / "benchmarks" / "floors.toml"
EXAMPLES = "examples"


class Breach(NamedTuple):
    """Something that holds with the hand-set weights and fails with the fitted ones."""

    description: str
    severity: Callable[[Domain], float]
    """Measures it with other weights, on only the pages that it concerns. Lower is better."""


class _Scores(NamedTuple):
    figures: dict[str, float]
    misses: set[str]
    """The scorer's lines, each of which starts with a page's file."""


class Guards:
    """Compares domains with fitted weights against the one with the hand-set weights."""

    def __init__(self, shared: Path, hand_set: Domain, scratch: Path) -> None:
        self._shared, self._hand_set, self._scratch = shared, hand_set, scratch
        self._floors = tomllib.loads(FLOORS.read_text(encoding="utf-8"))
        self.names = [EXAMPLES, *(name for name in PAGE_SETS if name in self._floors)]

    def breach(self, name: str, fitted: Domain) -> Breach | None:
        return next(self._example_breaches(fitted) if name == EXAMPLES else self._floor_breaches(name, fitted), None)

    def _example_breaches(self, fitted: Domain) -> Iterator[Breach]:
        for index, (finder, _, _) in enumerate(examples_of(fitted)):
            if _example_fails(index, fitted) and not _example_fails(index, self._hand_set):
                yield Breach(f"an example of {fitted.triples.short(finder)} fails", partial(_example_fails, index))

    def _floor_breaches(self, name: str, fitted: Domain) -> Iterator[Breach]:
        folder = self._shared.resolve() / "corpus" / name
        after = _score(self._shared, folder, fitted)
        for side, sign in (("at_least", -1), ("at_most", 1)):
            for figure, bound in self._floors[name].get(side, {}).items():
                if sign * after.figures[figure] <= sign * bound:
                    continue
                before = _score(self._shared, folder, self._hand_set)
                if sign * after.figures[figure] > sign * before.figures[figure]:
                    changed = self._subset(folder, {miss.split()[0] for miss in after.misses ^ before.misses})
                    severity = partial(self._signed_figure, changed, figure, sign)
                    yield Breach(f"{name} has {figure} {after.figures[figure]}", severity)

    def _signed_figure(self, folder: Path, figure: str, sign: int, domain: Domain) -> float:
        return sign * _score(self._shared, folder, domain).figures[figure]

    def _subset(self, folder: Path, files: set[str]) -> Path:
        """Return a new labelled set that refers to these pages of another."""
        labels = map(json.loads, filter(None, (folder / LABELS_FILE).read_text(encoding="utf-8").split("\n")))
        lines = [
            json.dumps(label | {"file": str(folder / label["file"])}) for label in labels if label["file"] in files
        ]
        subset = Path(mkdtemp(dir=self._scratch))
        (subset / LABELS_FILE).write_text("\n".join(lines), encoding="utf-8")
        return subset


_locator = cache(SourceLocator)


def _example_fails(index: int, domain: Domain) -> bool:
    return any(check_example(domain, _locator(domain.triples), *examples_of(domain)[index]))


@cache
def _score(shared: Path, folder: Path, domain: Domain) -> _Scores:
    """Run the scorer. It prints the misses, an empty line, a table, and a last line of totals."""
    command = [sys.executable, shared / "tools/score.py", folder, "--errors", "--domain", domain.reference]
    command += ["--command", shlex.join([sys.executable, "-m", "ontoextract"])]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout.rstrip().split("\n")
    end_of_misses = lines.index("")
    by_field = {line.split()[0]: float(line.split()[-1]) for line in lines[end_of_misses + 2 : -1]}
    totals = {name: float(value) for name, value in map(str.split, lines[-1].split(", "))}
    return _Scores(by_field | totals, set(lines[:end_of_misses]))
