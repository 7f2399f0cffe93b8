"""`explain` of a page that is not in a store."""

from ontoextract.domain.domain import load_domain
from ontoextract.domain.folders import SHIPPED
from ontoextract.services.extract import explain
from ontoextract.services.options import Execution

PAGE = str(SHIPPED / "tests/science/cases/pages/impossible-date.html")


def test_a_worker_sends_back_the_rivals_without_the_domain():
    assert load_domain("science").identity  # A program that has opened a store has this part, which cannot be pickled.
    (by_worker,) = explain(PAGE, "science", Execution(workers=1))
    (in_process,) = explain(PAGE, "science", Execution(workers=0))
    assert by_worker.rivals == in_process.rivals != []
