"""The named graph that publishes which sources are in trouble.

It says nothing of a source that is well, nor of when one was last tried. So it is small, and a refresh that changes no
source's state writes no snapshot.
"""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import PurePath

from pyoxigraph import Literal

from ontoextract.claims.claims import graph_name
from ontoextract.claims.masking import mask, public_address
from ontoextract.claims.provenance import Statement, relative_turtle
from ontoextract.rdf.facts import local
from ontoextract.rdf.namespaces import SCHEMA, WEB
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.source_state_table import TroubledSource


def update_source_states(ledger: Ledger) -> None:
    """Bring the graph in line with the ledger's sources, and note it in the journal if it has changed."""
    turtle = relative_turtle(statement for source in ledger.source_states.troubled() for statement in _describe(source))
    if turtle != ledger.source_states.published():
        with ledger.transaction():
            ledger.source_states.publish(turtle)


def public_cause(cause: str, path: str | None) -> str:
    """Return a failure's cause up to the first word that may belong to a path, an address or the file's name."""
    if path and (name := PurePath(path).name):
        cause = cause.partition(name)[0]
    words = takewhile(lambda word: "/" not in word and "\\" not in word, cause.split())
    return mask(" ".join(words).rstrip(" :,('\""))


def _describe(source: TroubledSource) -> Iterator[Statement]:
    address = public_address(source.url)
    if source.graph:
        page = local(source.graph)
    elif address:
        page = graph_name(source.origin, domain="")
        yield page, SCHEMA.url, address
    else:
        return  # Nothing but its path is known of a file that was never read.
    yield page, WEB.state, WEB.Failed if source.has_failed else WEB.Stale if source.is_passed_over else WEB.Read
    if source.has_failed and (cause := public_cause(source.cause or "", source.path)):
        yield page, WEB.cause, Literal(cause)
    if source.script_need:
        yield page, WEB.needsScriptFor, Literal(source.script_need)
