"""Run an ingest in child processes that are killed at given steps. They are forked, to save the start-up time.

python killing.py PAGES STORES SIGNAL COUNT
"""

import os
import random
import sys
from pathlib import Path

from ontoextract.domain.domain import load_domain
from ontoextract.services import pipeline, reading
from ontoextract.sources.source_reader import read_sources
from ontoextract.store import writer

WATCHED = f"{os.sep}ontoextract{os.sep}store{os.sep}"


def job(pages, store):
    with writer.open_writer(store) as opened:
        for _ in pipeline.ingest(read_sources([pages]), load_domain(), opened):
            opened.write_snapshot()


def in_child(pages, store, signal, moment, job=job):
    """Run the job in a child, and kill it at that call within `store/`. If it survives, return the number of calls."""
    reading_end, writing_end = os.pipe()
    if child := os.fork():
        os.close(writing_end)
        os.waitpid(child, 0)
        with os.fdopen(reading_end) as pipe:
            return pipe.read()
    steps = 0

    def count(frame, _event, _argument):
        nonlocal steps
        steps += WATCHED in frame.f_code.co_filename
        if steps == moment:
            steps += 1
            os.kill(os.getpid(), signal)

    try:
        sys.setprofile(count)
        job(pages, store)
        os.write(writing_end, str(steps).encode())
    finally:
        os._exit(0)


if __name__ == "__main__":
    pages, stores, signal, kills = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), int(sys.argv[4])
    load_domain().compile()
    list(reading.extract(read_sources([pages]), load_domain(), lambda *_: None))
    total = int(in_child(pages, stores / "whole", signal, None))
    for moment in random.Random(signal).sample(range(total // 50, total * 49 // 50), kills):
        print("lived" if in_child(pages, stores / str(moment), signal, moment) else "died")
