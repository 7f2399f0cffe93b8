"""Names a source for people: by its title, its address and its date."""

from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import PROV, RDF, SCHEMA, WEB
from ontoextract.web.pages.site_data import SiteData


@dataclass(frozen=True)
class SourceSummary:
    """A source as a list of sources shows it."""

    path: str
    """The path of its graph."""
    title: str
    url: str | None
    date: str
    """The ISO date on which it was read, or the correction made."""


def summarise_source(data: SiteData, graph: NamedNode) -> SourceSummary:
    url = next(data.values(graph, SCHEMA.url, graph), None)
    time = next(data.values(graph, PROV.generatedAtTime, graph), None)
    return SourceSummary(
        path=data.path(graph) or "",
        title=_title(data, graph),
        url=url.value if url else None,
        date=time.value[:10] if time else "",
    )


def _title(data: SiteData, graph: NamedNode) -> str:
    """Return a page's title, which only the ledger has, or else the kind of source."""
    classes = set(data.values(graph, RDF.type, graph))
    if WEB.Correction in classes:
        return "Values entered by hand"
    if WEB.Page not in classes:
        return data.path(graph) or graph.value
    text = data.saved_text(graph)
    return (text.title() if text else "") or "A saved page"
