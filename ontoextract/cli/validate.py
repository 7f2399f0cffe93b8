import sys
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.claims.shacl import check_graph
from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption
from ontoextract.cli.terminal import SOME_FAILED, Tally, counted
from ontoextract.common.safe_text import printable
from ontoextract.domain.folders import DEFAULT_DOMAIN

if TYPE_CHECKING:
    from pyoxigraph import Quad

    from ontoextract.domain.domain import Domain


def validate(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help="RDF files, each checked by itself.")
    ] = None,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
) -> None:
    """Check the store's graph, or RDF files, against the domain's SHACL shapes.

    The status is 1 if there is a violation. Warnings do not count.

    \b
    Example:
      ontoextract validate their-events.ttl
    """
    from ontoextract.domain.domain import load_domain
    from ontoextract.rdf.files import read_rdf
    from ontoextract.store.reader import open_snapshot
    from ontoextract.store.store_domains import store_domains

    if files:
        domains = store_domains(store, domain) or [load_domain(DEFAULT_DOMAIN)]
        tally = Tally()
        verdicts = [_report(path, quads, domains) for path in files for quads in tally.successes([read_rdf(path)])]
        tally.finish()
    else:
        with open_snapshot(store) as snapshot:
            verdicts = [_report(store, list(snapshot.default_graph()), store_domains(store, domain))]
    if not all(verdicts):
        sys.stdout.flush()
        raise typer.Exit(SOME_FAILED)


def _report(name: Path, quads: "list[Quad]", domains: "list[Domain]") -> bool:
    """Print each result and a verdict, and return whether the data conforms."""

    severities = Counter[str]()
    for domain in domains:
        for result in check_graph(quads, domain):
            severities[result.severity] += 1
            value = result.value if result.value != result.focus else None
            terms = " ".join(
                map(str, filter(None, (result.focus, result.path and domain.ontology.short(result.path), value)))
            )
            sys.stdout.write(printable(f"{result.severity}: {terms}: {result.message}") + "\n")
    conforms = not severities["violation"]
    counts = ", ".join(counted(severities[severity], severity) for severity in ("violation", "warning"))
    verdict = "conforms" if conforms else "does not conform"
    sys.stdout.write(printable(f"{name} {verdict}: {counts} in {counted(len(quads), 'triple')}") + "\n")
    return conforms
