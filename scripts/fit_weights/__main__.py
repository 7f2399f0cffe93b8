"""Fit the science domain's weights on the open corpora, and write those that change to a generated file.

Usage: python scripts/fit_weights FOLDER [OUTPUT]   # FOLDER holds corpus/ and tools/score.py
"""

import gc
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import LabelledPage, labelled_pages
from fitted_file import FITTED_FILE, as_turtle, copy_with
from guards import Guards, parts_by_key

from ontoextract.authoring.learning.observations import observe_candidates
from ontoextract.authoring.learning.penalty_choice import Trial, helpful_fits
from ontoextract.authoring.learning.weight_fitting import Decision, decisions_of
from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.common.text import letters
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import locate
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.sources.source_reader import read_sources

SCIENCE = locate("science")
_PAGES_PER_TASK = 16

Fits = dict[str, list[Trial]]
"""For each part, the fit in use and those to fall back on. With none, it keeps its hand-set weights."""


def fit(shared: Path, scratch: Path) -> str:
    """Return the Turtle of the fitted weights."""
    hand_set = copy_with(SCIENCE, "", scratch).compile()
    results = {part: helpful_fits(hand_set, own) for part, own in decisions_by_part(shared, hand_set).items()}
    fits = {part: trials for part, (_, trials) in results.items()}
    turtle = back_off_until_safe(fits, Guards(shared, hand_set), hand_set, scratch)
    print(f"{'part':12}{'penalty':>8}{'changes':>9}{'held-out errors':>18}{'held-out loss':>18}")
    for part, (unfitted, _) in results.items():
        used = next(iter(fits[part]), unfitted)
        errors, loss = f"{unfitted.errors} -> {used.errors}", f"{unfitted.loss:.0f} -> {used.loss:.0f}"
        print(f"{part:12}{used.penalty:8g}{len(used.changes):9}{errors:>18}{loss:>18}")
    return turtle


def decisions_by_part(shared: Path, domain: Domain) -> dict[str, list[tuple[str, Decision]]]:
    """Return each decision with its page's series. Parts share no weights, so each is fitted by itself."""
    parts, found = parts_by_key(domain), defaultdict(list)
    observe = partial(observe_page, domain.reference)
    with ProcessPoolExecutor() as pool:
        for series, decisions in pool.map(observe, labelled_pages(shared / "corpus"), chunksize=_PAGES_PER_TASK):
            for decision in decisions:
                found[parts.get(decision.key, decision.key)].append((series, decision))
    return dict(sorted(found.items()))


def observe_page(domain: str, page: LabelledPage) -> tuple[str, list[Decision]]:
    """Return the page's series and decisions. Where its label names no series, the likeliest acronym does."""
    document = next(read_sources([str(page.path)]))
    if isinstance(document, SourceError):
        raise document
    options = observe_candidates(domain, document, keys={"acronym", *page.label.fields})
    acronym = next((option.value for option in options.get("acronym", ()) if option.value), page.path.name)
    return page.series or letters(acronym), decisions_of(page.label, options)


def back_off_until_safe(fits: Fits, guards: Guards, hand_set: Domain, scratch: Path) -> str:
    """While a guard fails, take the next fit of the part that does most harm. Return the Turtle that passes all."""
    names = list(guards.names)
    while True:
        changes = {weight: change for trials in fits.values() if trials for weight, change in trials[0].changes.items()}
        turtle = as_turtle(changes, hand_set)
        if not changes:
            return turtle
        fitted = copy_with(hand_set.folders, turtle, scratch)
        failed = next(((name, breach) for name in names if (breach := guards.breach(name, fitted))), None)
        if failed is None:
            return turtle
        name, breach = failed
        part = max((part for part in fits if fits[part]), key=lambda part: breach.harm.get(part, 0))
        print(f"{breach.description}: giving up the penalty {fits[part].pop(0).penalty:g} for {part}", flush=True)
        names.sort(key=lambda other: other != name)  # The guard that failed is the likeliest to fail again.


def main(shared: Path, output: Path = SCIENCE.ontologies / FITTED_FILE) -> None:
    if not (shared / "tools/score.py").is_file():
        sys.exit(f"{shared} has no tools/score.py: give the folder that holds the corpora and their scorer")
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    try:
        with TemporaryDirectory(prefix="ontoextract-") as scratch:
            output.write_text(fit(shared, Path(scratch)), encoding="utf-8", newline="\n")
    except OntoextractError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
