"""Saved searches. Each is published as the graph `search/<number>`."""

from collections.abc import Callable, Iterable

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import Statement, parse_relative, relative_turtle, statements_of
from ontoextract.errors import NotFoundError, StoreError
from ontoextract.rdf.facts import local, path_of
from ontoextract.rdf.namespaces import OA
from ontoextract.store.db.codecs import SearchParameters, encode_search
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.forgotten import ForgottenList, ForgottenNames


def graph_of(number: int) -> str:
    """Return the path of a saved search's graph."""
    return f"search/{number}"


def save(ledger: Ledger, search: SearchParameters, describe: Callable[[NamedNode], Iterable[Statement]]) -> int:
    """Save a search, in place of the same one if it was saved before, and return its number.

    `describe` gives the results as statements, given the search's IRI. It must name each passage `#passage/<n>`, and
    the passage's other nodes `#passage/<n>/<name>`, so that a passage can be removed as a whole.
    """
    if ForgottenList(ledger).names().occur_in(encode_search(search)):
        raise StoreError("this search names someone who is forgotten, so it cannot be saved")
    number = ledger.searches.save(search)
    _set_results(ledger, number, list(describe(local(graph_of(number)))))
    return number


def request_of(ledger: Ledger, number: int) -> SearchParameters:
    """Return the saved search that has this number, or raise NotFoundError."""
    for row in ledger.searches.all():
        if row.number == number:
            return row.search
    raise NotFoundError(f"there is no saved search {number}: `ontoextract search --list` shows them")


def remove(ledger: Ledger, number: int) -> None:
    """Delete the saved search that has this number, or raise NotFoundError."""
    request_of(ledger, number)
    ledger.searches.delete(number)
    ledger.journal.add_graph(graph_of(number))


def remove_forgotten_passages(ledger: Ledger) -> None:
    """Remove the passages that hold a forgotten name, or whose page is no longer kept.

    A whole search is removed if it holds such a name itself, or if it loses its last passage.
    """
    names = ForgottenList(ledger).names()
    for row in ledger.searches.all():
        statements = statements_of(parse_relative(ledger.searches.turtle(row.number)))
        gone = {_parent(statement[0]) for statement in statements if _reveals_forgotten(ledger, statement, names)}
        if names.occur_in(encode_search(row.search)) or (gone and len(gone) == row.passages):
            remove(ledger, row.number)
        elif gone:
            kept = [
                (subject, property_, value)
                for subject, property_, value in statements
                if subject.value not in gone and _parent(subject) not in gone
            ]
            _set_results(ledger, row.number, kept)


def _reveals_forgotten(ledger: Ledger, statement: Statement, names: ForgottenNames) -> bool:
    _, property_, value = statement
    if property_ == OA.exact:
        return names.occur_in(value.value)
    if property_ == OA.hasSource and isinstance(value, NamedNode):
        return not ledger.readings.is_page_kept(path_of(value))
    return False


def _parent(node: NamedNode) -> str:
    return node.value.rpartition("/")[0]


def _set_results(ledger: Ledger, number: int, statements: list[Statement]) -> None:
    passages = sum(property_ == OA.hasTarget for _, property_, _ in statements)
    ledger.searches.set_results(number, passages, relative_turtle(statements))
    ledger.journal.add_graph(graph_of(number))
