"""What the endpoint says of itself (SPARQL 1.1 Service Description)."""

from pyoxigraph import NamedNode, RdfFormat, Triple, serialize

from ontoextract.rdf.namespaces import RDF, Namespace
from ontoextract.sparql.query_types import QueryResponse

_SD = "http://www.w3.org/ns/sparql-service-description#"
_FORMATS = "http://www.w3.org/ns/formats/"
_RESULT_FORMATS = (
    *("SPARQL_Results_JSON", "SPARQL_Results_XML", "SPARQL_Results_CSV", "SPARQL_Results_TSV"),
    *("Turtle", "N-Triples", "JSON-LD", "RDF_XML"),
)


def service_description(base: str, media_type: str) -> QueryResponse:
    """It names no feature: nothing is fetched or federated, and the default graph is no union of the named ones."""
    sd = Namespace(_SD)
    endpoint = NamedNode(f"{base}sparql")
    service, dataset, graph = (NamedNode(f"{endpoint.value}#{name}") for name in ("service", "dataset", "graph"))
    triples = [
        Triple(service, RDF.type, sd.Service),
        Triple(service, sd.endpoint, endpoint),
        Triple(service, sd.supportedLanguage, sd.SPARQL11Query),
        *(Triple(service, sd.resultFormat, NamedNode(_FORMATS + name)) for name in _RESULT_FORMATS),
        Triple(service, sd.defaultEntailmentRegime, NamedNode("http://www.w3.org/ns/entailment/Simple")),
        Triple(service, sd.defaultDataset, dataset),
        Triple(dataset, RDF.type, sd.Dataset),
        Triple(dataset, sd.defaultGraph, graph),
        Triple(graph, RDF.type, sd.Graph),
    ]
    content = serialize(
        triples, format=RdfFormat.from_media_type(media_type), prefixes={"sd": _SD, "formats": _FORMATS}
    )
    return QueryResponse(media_type, content or b"")
