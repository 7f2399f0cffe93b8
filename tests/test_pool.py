import pytest
from faulty_job import shout
from readings import document

from ontoextract.pool import FEW_PAGES, in_order


def run(contents, workers):
    items = [document(f"{n}.html", it) if isinstance(it, bytes) else it for n, it in enumerate(contents)]
    return [outcome[1] if isinstance(outcome, tuple) else outcome for outcome in in_order(shout, items, workers)]


@pytest.mark.parametrize("workers", [None, 1, 3])
def test_order_is_kept(workers):
    contents = [b"page %d" % n if n % 7 else n for n in range(3 * FEW_PAGES)]
    assert run(contents, workers) == [it.upper() if isinstance(it, bytes) else it for it in contents]


@pytest.mark.parametrize(
    ("fault", "workers", "said"), [(b"raise", 1, "oops"), (b"raise", 2, "oops"), (b"crash", 2, "crashed")]
)
def test_a_fault_names_its_page_and_costs_only_that(fault, workers, said):
    first, error, *rest = run([b"a", fault, *[b"b"] * 50], workers)
    assert (first, error.source, said in error.cause, rest) == (b"A", "1.html", True, [b"B"] * 50)
