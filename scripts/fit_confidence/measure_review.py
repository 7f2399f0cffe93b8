"""Measure how many of the wrong values `review` holds, and how many values it lists. Prints JSON.

Usage: python scripts/fit_confidence/measure_review.py FOLDER   # FOLDER holds corpus/ and tools/score_sites.py

Each site or page is ingested alone, with the calibrations that were fitted without its fold.
"""

import gc
import json
import sys
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from calibration_file import FOLDS_FOLDER, copy_with
from labelled import FOLDS, LabelledSource, ingested, labelled_sources, paired_events, scorer

from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.services.review import review_queue

SETS = ("trackers", "archives", "sciences")
_BEFORE_ALL_EVENTS = datetime(1990, 1, 1, tzinfo=UTC)
"""The queue leaves out past events, and most of the labelled ones are past."""


def judge(domains: list[str], shared: Path, source: LabelledSource) -> list[tuple[bool, bool]]:
    """Return, for each stated acronym, day and submission deadline, whether it is wrong and whether it is listed."""
    tools = scorer(shared)
    with ingested(source, domains[source.fold], shared) as store:
        listed = {(entry.id, entry.field) for entry in review_queue(store.folder, now=_BEFORE_ALL_EVENTS)}
        records = store.records()
    return [
        (not tools.agrees(key, wanted, record), (record["id"], key) in listed)
        for wanted, record in paired_events(source, records, shared)
        for key in tools.ESSENTIAL
        if key in wanted and key in record
    ]


def main(shared: Path) -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with TemporaryDirectory(prefix="ontoextract-") as scratch, ProcessPoolExecutor() as pool:
        folds = ((FOLDS_FOLDER / f"without-{fold}.ttl").read_text(encoding="utf-8") for fold in range(FOLDS))
        domains = [copy_with(turtle, Path(scratch)) for turtle in folds]
        judged = pool.map(partial(judge, domains, shared), labelled_sources(shared, SETS))
        values = [value for own in judged for value in own]
    wrong = [is_listed for is_wrong, is_listed in values if is_wrong]
    figures = {
        "values": len(values),
        "wrong": len(wrong),
        "wrong_held": round(100 * sum(wrong) / len(wrong), 1) if wrong else 100,
        "listed": round(100 * sum(is_listed for _, is_listed in values) / len(values), 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()) if len(sys.argv) == 2 else __doc__)
