import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from support.faulty_job import shout
from support.readings import document
from support.running import ontoextract

from ontoextract.errors import KnowledgeError
from ontoextract.workers import AHEAD_PER_WORKER, HERE, MOST_BYTES_IN_FLIGHT, Pool, in_order


def run(contents, workers):
    items = [document(f"{n}.html", it) if isinstance(it, bytes) else it for n, it in enumerate(contents)]
    return [outcome[1] if isinstance(outcome, tuple) else outcome for outcome in in_order(shout, items, workers)]


@pytest.mark.parametrize("workers", [None, HERE, 1, 3])
def test_order_is_kept(workers):
    contents = [b"page %d" % n * (1 if n % 10 else 99_999) if n % 7 else n for n in range(300)]
    assert run(contents, workers) == [it.upper() if isinstance(it, bytes) else it for it in contents]


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize(("fault", "said"), [(b"raise", "oops"), (b"crash", "crashed"), (b"hang", "limit of 0.5 s")])
def test_a_fault_names_its_page_and_costs_only_that(fault, said, size):
    with closing(Pool(size, timeout_seconds=0.5)) as pool:
        first, error, *rest = run([b"a", fault, *[b"b"] * 50], pool)
    assert (first, error.source, said in error.cause, rest) == (b"A", "1.html", True, [b"B"] * 50)


def test_broken_knowledge_stops_the_run_but_not_the_next():
    with closing(Pool(1)) as pool:
        with pytest.raises(KnowledgeError, match="broken Turtle"):
            run([b"broken", b"hang"], pool)
        assert run([b"a"], pool) == [b"A"]


@pytest.mark.parametrize(("size", "most"), [(1, 2 * AHEAD_PER_WORKER), (MOST_BYTES_IN_FLIGHT // 4, 5)])
def test_little_is_read_ahead_of_a_slow_page(size, most):
    pages = iter([document(content=b"hang"), *[document(content=b"a" * size)] * 1000])
    with closing(Pool(2, timeout_seconds=1)) as pool:
        next(pool.run(shout, pages))
    assert 1001 - len(list(pages)) <= most


def test_a_worker_holds_no_lock_of_its_parent(tmp_path):
    """In a new process, which has no threads and so may fork."""
    script = """if True:
        import sys
        from support import faulty_job, readings
        from ontoextract.workers import Pool
        from ontoextract.store.store_files import locked
        pool = Pool(1)
        for _ in range(2):
            with locked(sys.argv[1]):
                print(*(made for _, made in pool.run(faulty_job.shout, [readings.document()])))"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[1], capture_output=True)
    assert done.stdout.split(b"\n")[:2] == [b"b'A PAGE'"] * 2, done.stderr


def test_the_time_limit_holds_for_a_single_page():
    done = ontoextract("extract", "-", "--page-timeout", 0.01, input="Papers due: 3 May 2027, Porto.\n\n" * 3000)
    assert (done.returncode, done.stderr) == (2, "ontoextract: -: not read within the time limit of 0.01 s\n")
