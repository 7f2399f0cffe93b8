"""What the description of a dataset says of its content: its size, date, vocabularies and links."""

from collections import Counter
from dataclasses import dataclass
from urllib.parse import urlsplit

from pyoxigraph import NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA, SKOS, local_name
from ontoextract.store.snapshots.pointer import Snapshot

_LINK_PROPERTIES = {OWL.sameAs, SCHEMA.sameAs, SKOS.exactMatch, SKOS.closeMatch, SKOS.broadMatch, SKOS.narrowMatch}


@dataclass(frozen=True)
class DatasetStatistics:
    triples: int
    modified: str | None
    """When a record last changed, if the snapshot knows."""
    terms: set[NamedNode]
    """The properties and classes in use."""
    vocabularies: set[str]
    """The namespaces of the properties and classes in use, without a final `#`, as VoID §4.3 asks."""
    links: Counter[tuple[NamedNode, str]]
    """The number of links to other datasets, by property and by the root URL of the host that they lead to."""


def measure_dataset(snapshot: Snapshot) -> DatasetStatistics:
    """Measure a snapshot's default graph, in one pass."""
    triples = 0
    terms: set[NamedNode] = set()
    links: Counter[tuple[NamedNode, str]] = Counter()
    for quad in snapshot.default_graph():
        property_, value = quad.predicate, quad.object
        triples += 1
        terms.add(property_)
        if not isinstance(value, NamedNode):
            continue
        if property_ == RDF.type:
            terms.add(value)
        elif property_ in _LINK_PROPERTIES and _is_elsewhere(value.value, snapshot.pointer.base):
            address = urlsplit(value.value)
            links[property_, f"{address.scheme}://{address.netloc}/"] += 1
    namespaces = {term.value.removesuffix(local_name(term)).removesuffix("#") for term in terms}
    revisions = snapshot.evidence.revisions() if snapshot.evidence else []
    modified = max((revision.time for revision in revisions), default=None)
    return DatasetStatistics(triples, modified, terms, namespaces - {""}, links)


def _is_elsewhere(iri: str, base: str) -> bool:
    return has_web_scheme(iri) and not iri.startswith(base)
