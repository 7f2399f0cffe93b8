"""Kill children while they correct, forget in, or rebuild copies of a store.

python -m support.killed_curation STORE SITE COPIES COUNT
"""

import random
import shutil
import signal
import sys
from pathlib import Path

from support.killing import in_child
from support.quill_site import Keeper


def commands(site):
    return {
        "correct": ["correct", "set", "quill-2027", "submissionDeadline=2027-03-26"],
        "forget": ["forget", site / "dates.html", "--person", "Ada Reed"],
        "rebuild": ["rebuild", "--all", "--base", "https://calls.example/"],
    }


def job(arguments, store):
    Keeper(store)(*arguments)


if __name__ == "__main__":
    original, site, copies = map(Path, sys.argv[1:4])
    kills = int(sys.argv[4])
    # Load what the commands need before forking. Opening a graph here would start threads, which a child would lack.
    from ontoextract.domain.domain import load_domain
    from ontoextract.services import correct, ingest, pipeline, reading  # noqa: F401
    from ontoextract.sources.source_reader import read_sources

    load_domain().compile()
    list(reading.extract(read_sources([str(site)]), load_domain(), lambda *_: None))
    for name, arguments in commands(site).items():
        total = int(in_child(arguments, shutil.copytree(original, copies / name), signal.SIGKILL, None, job))
        # Most steps are within the transaction, so half of the kills are aimed at the snapshot that follows it.
        seeded = random.Random(name)
        moments = seeded.sample(range(1, total - 400), kills // 2)
        moments += seeded.sample(range(total - 400, total - 60), kills // 2)
        for moment in moments:
            copy = shutil.copytree(original, copies / f"{name}-{moment}")
            print("lived" if in_child(arguments, copy, signal.SIGKILL, moment, job) else "died")
