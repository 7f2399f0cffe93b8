"""Saved searches, each published as the graph `search/<number>`; and the file of the index that they search."""

from collections.abc import Callable, Iterable
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import Statement, relative_turtle, resolve, statements_of
from ontoextract.errors import NotFoundError, StoreError
from ontoextract.rdf.facts import local, path_of
from ontoextract.rdf.namespaces import OA
from ontoextract.store.db.ledger import Ledger, pack, timestamp, unpack
from ontoextract.store.forgotten import Forgotten

INDEX = "passages.sqlite"
_IS_KEPT = "SELECT content NOT NULL FROM readings JOIN pages ON digest = page WHERE graph = ?"


def drop_index(folder: Path) -> None:
    for name in (f"{INDEX}-journal", INDEX):
        (folder / name).unlink(missing_ok=True)


def graph_of(number: int) -> str:
    return f"search/{number}"


def save(ledger: Ledger, request: str, describe: Callable[[NamedNode], Iterable[Statement]]) -> int:
    """The nodes of one passage share a name, `#passage/<n>`, and what follows it."""
    if Forgotten(ledger).names().occur_in(request):
        raise StoreError("this search names someone who is forgotten, so it cannot be saved")
    number = ledger.value("SELECT id FROM searches WHERE request = ?", request)
    number = int(number or ledger.insert("searches", request=request, saved="", passages=0, claims=b""))
    ledger.update("searches", number, saved=timestamp())
    _write(ledger, number, list(describe(local(graph_of(number)))))
    return number


def listed(ledger: Ledger) -> list[tuple[int, str, str, int]]:
    """The number of each, its request, when it was saved, and how many passages it has."""
    return ledger.run("SELECT id, request, saved, passages FROM searches ORDER BY id").fetchall()


def request_of(ledger: Ledger, number: int) -> str:
    if found := [request for saved, request, _, _ in listed(ledger) if saved == number]:
        return found[0]
    raise NotFoundError(f"there is no saved search {number}: `ontoextract search --list` shows them")


def remove(ledger: Ledger, number: int) -> None:
    request_of(ledger, number)
    ledger.run("DELETE FROM searches WHERE id = ?", number)
    ledger.insert("journal", graph=graph_of(number))


def strike_forgotten(ledger: Ledger) -> None:
    """Passages go with their page or with a name. A search goes if it names someone, or loses its last passage."""
    names = Forgotten(ledger).names()
    for number, request, passages, claims in ledger.run(
        "SELECT id, request, passages, claims FROM searches"
    ).fetchall():
        statements = statements_of(resolve(unpack(claims)))
        gone = {
            subject.value.rpartition("/")[0]
            for subject, property_, value in statements
            if (property_ == OA.exact and names.occur_in(value.value))
            or (
                property_ == OA.hasSource
                and isinstance(value, NamedNode)
                and not ledger.value(_IS_KEPT, path_of(value))
            )
        }
        if names.occur_in(request) or (gone and len(gone) == passages):
            remove(ledger, number)
        elif gone:
            left = [it for it in statements if gone.isdisjoint((it[0].value, it[0].value.rpartition("/")[0]))]
            _write(ledger, number, left)


def _write(ledger: Ledger, number: int, statements: list[Statement]) -> None:
    passages = sum(property_ == OA.hasTarget for _, property_, _ in statements)
    ledger.update("searches", number, passages=passages, claims=pack(relative_turtle(statements)))
    ledger.insert("journal", graph=graph_of(number))
