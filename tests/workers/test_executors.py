import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest
from support.faulty_job import shout
from support.readings import document
from support.running import ontoextract

from ontoextract.errors import KnowledgeError
from ontoextract.workers.executors import (
    IN_PROCESS,
    MAX_AHEAD_PER_WORKER,
    MAX_BYTES_IN_FLIGHT,
    PoolExecutor,
    run_in_order,
)


def run(contents, workers):
    items = [
        document(f"{n}.html", content) if isinstance(content, bytes) else content for n, content in enumerate(contents)
    ]
    return [outcome[1] if isinstance(outcome, tuple) else outcome for outcome in run_in_order(shout, items, workers)]


@pytest.mark.parametrize("workers", [None, IN_PROCESS, 1, 3])
def test_order_is_kept(workers):
    contents = [b"page %d" % n * (1 if n % 10 else 99_999) if n % 7 else n for n in range(300)]
    assert run(contents, workers) == [
        content.upper() if isinstance(content, bytes) else content for content in contents
    ]


@pytest.mark.parametrize("size", [1, 2])
@pytest.mark.parametrize(("fault", "said"), [(b"raise", "oops"), (b"crash", "crashed"), (b"hang", "limit of 0.5 s")])
def test_a_fault_names_its_page_and_costs_only_that(fault, said, size):
    with closing(PoolExecutor(size, timeout_seconds=0.5)) as pool:
        first, error, *rest = run([b"a", fault, *[b"b"] * 50], pool)
    assert (first, error.source, said in error.cause, rest) == (b"A", "1.html", True, [b"B"] * 50)


def test_broken_knowledge_stops_the_run_but_not_the_next():
    with closing(PoolExecutor(1)) as pool:
        with pytest.raises(KnowledgeError, match="broken Turtle"):
            run([b"broken", b"hang"], pool)
        assert run([b"a"], pool) == [b"A"]


@pytest.mark.parametrize(("size", "most"), [(1, 2 * MAX_AHEAD_PER_WORKER), (MAX_BYTES_IN_FLIGHT // 4, 5)])
def test_little_is_read_ahead_of_a_slow_page(size, most):
    pages = iter([document(content=b"hang"), *[document(content=b"a" * size)] * 1000])
    with closing(PoolExecutor(2, timeout_seconds=1)) as pool:
        next(pool.run(shout, pages))
    assert 1001 - len(list(pages)) <= most


def test_a_worker_holds_no_lock_of_its_parent(tmp_path):
    """In a new process, which has no threads and so may fork."""
    script = """if True:
        import sys
        from support import faulty_job, readings
        from ontoextract.workers.executors import PoolExecutor
        from ontoextract.store.store_files import locked
        pool = PoolExecutor(1)
        for _ in range(2):
            with locked(sys.argv[1]):
                print(*(made for _, made in pool.run(faulty_job.shout, [readings.document()])))"""
    done = subprocess.run([sys.executable, "-c", script, tmp_path], cwd=Path(__file__).parents[1], capture_output=True)
    assert done.stdout.split(b"\n")[:2] == [b"b'A PAGE'"] * 2, done.stderr


def test_the_time_limit_holds_for_a_single_page():
    done = ontoextract("extract", "-", "--page-timeout", 0.01, input="Papers due: 3 May 2027, Porto.\n\n" * 3000)
    assert (done.returncode, done.stderr) == (2, "ontoextract: -: not read within the time limit of 0.01 s\n")


def test_threads_can_run_single_pages():
    pages = [document(content=content) for content in (b"raise", b"crash", b"hang", b"a")]
    with closing(PoolExecutor(2, timeout_seconds=0.5)) as executor, ThreadPoolExecutor(4) as threads:
        raised, crashed, hung, sound = threads.map(lambda page: executor.run_one(shout, page), pages)
    assert "oops" in raised.cause
    assert "crashed" in crashed.cause
    assert "limit of 0.5 s" in hung.cause
    assert sound == b"A"


def test_a_script_needs_no_main_guard(tmp_path):
    """The thread rules out a fork, so the worker is a new interpreter."""
    script = """if True:
        import threading
        from support import faulty_job, readings
        from ontoextract.workers.executors import PoolExecutor
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        print("started", PoolExecutor(1).run_one(faulty_job.shout, readings.document()))"""
    (tmp_path / "script.py").write_text(f"import sys\nsys.path.append({str(Path(__file__).parents[1])!r})\n{script}")
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True)
    assert (done.stdout, done.stderr) == (b"started b'A PAGE'\n", b"")
