"""Fit the science domain's calibrations on the open corpora. See docs/contributing.md.

Usage: python scripts/fit_confidence FOLDER   # FOLDER holds corpus/ and tools/score_sites.py

It writes the domain's calibrations, those of each fold for measure_review.py, and the picture in docs/accuracy.md.

1. The rules are tuned to these pages and seldom wrong on them, which would make the model overconfident. So the pages
   are read by a weakened copy of the domain, without the last two fifths of each long list of signals and terms.
2. One model is fitted to all values, and from it one for each property. Each measure's sign is fixed. Properties
   without labels, such as the venue and the year, get the common model.
3. The sites are ingested with those calibrations, and the models for merged values are fitted likewise.
4. All is fitted again without each of five folds, by series, for the picture and the figures for `review`.
"""

import gc
import sys
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration_file import CALIBRATION_FILE, FOLDS_FOLDER, SCIENCE, Fit, as_turtle, copy_with
from labelled import FOLDS, PAGE_SETS, SITE_SETS, LabelledSource, labelled_sources, own_pages
from regression import fit_calibrations, probability
from samples import Sample, page_samples, site_samples

from ontoextract.authoring.evaluation.coverage import Judged, coverage_svg
from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.domain.domain import load_domain

PICTURE = Path(__file__).resolve().parents[2] / "docs" / "precision-coverage.svg"
_NOT_DRAWN = ("topics", "committee", "submissionInstant", "status")


def collect(sample: Callable[[LabelledSource], list[Sample]], sources: list[LabelledSource]) -> list[Sample]:
    with ProcessPoolExecutor() as pool:
        return [each for samples in pool.map(sample, sources) for each in samples]


def fit_without_each_fold(samples: list[Sample]) -> list[Fit]:
    return [fit_calibrations([sample for sample in samples if sample.fold != fold]) for fold in range(FOLDS)]


def write_results(pages: list[Sample], sites: list[Sample]) -> None:
    domain = load_domain("science")
    turtle = as_turtle(fit_calibrations(pages), fit_calibrations(sites), domain)
    (SCIENCE.ontologies / CALIBRATION_FILE).write_text(turtle, encoding="utf-8", newline="\n")
    page_fits = fit_without_each_fold(pages)
    for fold, fits in enumerate(zip(page_fits, fit_without_each_fold(sites), strict=True)):
        (FOLDS_FOLDER / f"without-{fold}.ttl").write_text(as_turtle(*fits, domain), encoding="utf-8", newline="\n")
    held_out = defaultdict(list)
    for sample in (sample for sample in pages if sample.key not in _NOT_DRAWN):
        held_out[sample.key].append(Judged(probability(page_fits[sample.fold], sample), sample.is_right))
    PICTURE.write_text(coverage_svg(held_out), encoding="utf-8", newline="\n")


def main(shared: Path) -> None:
    if not (shared / "tools/score_sites.py").is_file():
        sys.exit(f"{shared} has no tools/score_sites.py: give the folder that holds the corpora and their scorer")
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    sites = list(labelled_sources(shared, SITE_SETS))
    pages = [*labelled_sources(shared, PAGE_SETS), *(page for site in sites for page in own_pages(site))]
    with TemporaryDirectory(prefix="ontoextract-") as scratch:
        of_pages = collect(partial(page_samples, copy_with("", Path(scratch), early_rules=True), shared), pages)
        # A merged value's measures include its pages' confidence, so that is fitted first.
        turtle = as_turtle(fit_calibrations(of_pages), {}, load_domain("science"))
        of_sites = collect(partial(site_samples, copy_with(turtle, Path(scratch), early_rules=True), shared), sites)
    write_results(of_pages, of_sites)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
