"""Fit the science domain's weights on the open corpora, and write those that change to a generated file.

Usage: python scripts/fit_weights FOLDER [OUTPUT]   # FOLDER holds corpus/ and tools/score.py

1. The pages are `cases`, `web`, `sciences`, `pascal_cfp`, `wikicfp` and `dbworld`. From `trackers` and `archives` it
   takes each event's front page, and for deadlines also its main call and its page of dates. A submission deadline
   that a rule infers from the abstracts' is left out. The present fitted file is never read.
2. Each field, and the kinds of page, is fitted separately, as `learn` does it. Lists, cautions, settings and the
   signals that merge pages are not fitted.
3. The penalty is chosen by five-fold cross-validation, by series or site: the one with the lowest loss among those that
   beat the hand-set weights in both errors and loss. If none does, the field is not fitted.
4. While the fit breaks an example in the Turtle or a floor of those sets, one field goes back to its hand-set weights:
   the one without which the example or the changed pages do best.

It prints each field's held-out errors before and after. These count single choices, before rules and revisions, and
favour the hand-set weights, which have seen the same pages.
"""

import gc
import sys
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from corpora import LabelledPage, labelled_pages, without_inferred_values
from fitted_file import FITTED_FILE, as_turtle, copy_with
from guards import Guards

from ontoextract.authoring.key_targets import targets_of
from ontoextract.authoring.learning.observations import observe_candidates
from ontoextract.authoring.learning.penalty_choice import Trial, choose_penalty
from ontoextract.authoring.learning.weight_fitting import Decision, decisions_of
from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.common.text import letters
from ontoextract.domain.domain import Domain
from ontoextract.domain.folders import locate
from ontoextract.errors import OntoextractError, SourceError
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.source_reader import read_sources

SCIENCE = locate("science")
_PAGES_PER_TASK = 16

Fits = dict[str, Trial]
"""The fit of each part that has one. A part is a field, or the kinds of page."""


def fit(shared: Path, scratch: Path) -> str:
    """Return the Turtle of the fitted weights."""
    hand_set, fits = copy_with(SCIENCE, "", scratch).compile(), {}
    parts = decisions_by_part(shared, hand_set)
    print(f"{'part':12}{'penalty':>8}{'changes':>9}{'held-out errors':>18}{'held-out loss':>18}")
    for part, decisions in parts.items():
        unfitted, best = choose_penalty(hand_set, decisions)
        errors, loss = f"{unfitted.errors} -> {best.errors}", f"{unfitted.loss:.0f} -> {best.loss:.0f}"
        print(f"{part:12}{best.penalty:8g}{len(best.changes):9}{errors:>18}{loss:>18}", flush=True)
        if best.changes:
            fits[part] = best
    fits = safe_fits(fits, Guards(shared, hand_set, scratch), hand_set, scratch)
    print(f"Fitted: {', '.join(fits) or 'nothing'}")
    return turtle_of(fits, hand_set)


def decisions_by_part(shared: Path, domain: Domain) -> dict[str, list[tuple[str, Decision]]]:
    """Return each decision with its page's series. Parts share no weights, so each is fitted by itself."""
    parts, found = {target.key: local_name(target.field.iri) for target in targets_of(domain)}, defaultdict(list)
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
    options = observe_candidates(domain, document, keys={"acronym", "abstractDeadline", *page.label.fields})
    acronym = next((option.value for option in options.get("acronym", ()) if option.value), page.path.name)
    best_abstract = next((option.value for option in options.get("abstractDeadline", ())), None)
    return page.series or letters(acronym), decisions_of(without_inferred_values(page.label, best_abstract), options)


def safe_fits(fits: Fits, guards: Guards, hand_set: Domain, scratch: Path) -> Fits:
    """Return the fits that pass all guards together. While one fails, drop the fit without which it fails least."""

    def domain_of(chosen: Fits) -> Domain:
        return copy_with(hand_set.folders, turtle_of(chosen, hand_set), scratch)

    names = list(guards.names)
    while fits:
        fitted = domain_of(fits)
        failed = next(((name, breach) for name in names if (breach := guards.breach(name, fitted))), None)
        if failed is None:
            break
        name, breach = failed
        without = {part: {other: fits[other] for other in fits if other != part} for part in fits}
        severities = {part: breach.severity(domain_of(rest)) for part, rest in without.items()}
        culprit = min(severities, key=severities.__getitem__)
        print(f"{breach.description}: {culprit} keeps its hand-set weights", flush=True)
        fits = without[culprit]
        names.remove(name)
        names.insert(0, name)  # The guard that failed is the likeliest to fail again.
    return fits


def turtle_of(fits: Fits, hand_set: Domain) -> str:
    return as_turtle({weight: change for fit in fits.values() for weight, change in fit.changes.items()}, hand_set)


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
