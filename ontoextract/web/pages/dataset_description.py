"""The dataset's description in VoID and DCAT, and its dumps."""

from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import DefaultGraph, Literal, NamedNode, RdfFormat

from ontoextract.claims.provenance import Statement
from ontoextract.rdf.namespaces import OWL, RDF, Namespace
from ontoextract.store.curation.dataset_settings import Settings
from ontoextract.web.pages.site_data import SiteData

VOID_PATH = ".well-known/void"
DUMPS = {"dump.ttl": RdfFormat.TURTLE, "dump.nt": RdfFormat.N_TRIPLES, "dump.nq": RdfFormat.N_QUADS}
"""The last has the sources' graphs too."""

DCAT, DCTERMS = Namespace("http://www.w3.org/ns/dcat#"), Namespace("http://purl.org/dc/terms/")
FOAF, VOID = Namespace("http://xmlns.com/foaf/0.1/"), Namespace("http://rdfs.org/ns/void#")
PREFIXES = {"dcat": str(DCAT), "dcterms": str(DCTERMS), "foaf": str(FOAF), "void": str(VOID)}
_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"


def describe_dataset(
    publication: SiteData, settings: Settings, triples: int, has_endpoint: bool
) -> Iterator[Statement]:
    node, dataset = publication.node, publication.node("#dataset")
    yield node(VOID_PATH), RDF.type, VOID.DatasetDescription
    yield node(VOID_PATH), FOAF.primaryTopic, dataset
    yield from ((dataset, RDF.type, class_) for class_ in (VOID.Dataset, DCAT.Dataset))
    yield dataset, DCTERMS.title, Literal(settings.title)
    yield dataset, DCAT.landingPage, node("")
    yield dataset, VOID.uriSpace, Literal(publication.base)
    if settings.description:
        yield dataset, DCTERMS.description, Literal(settings.description)
    if settings.license:
        yield dataset, DCTERMS.license, NamedNode(settings.license)
    if settings.publisher:
        yield dataset, DCTERMS.publisher, node("#publisher")
        yield node("#publisher"), RDF.type, FOAF.Agent
        yield node("#publisher"), FOAF.name, Literal(settings.publisher)
    if has_endpoint:
        yield dataset, VOID.sparqlEndpoint, node("sparql")
        yield node("sparql"), RDF.type, DCAT.DataService
        yield node("sparql"), DCAT.endpointURL, node("sparql")
        yield node("sparql"), DCAT.servesDataset, dataset
    for path, format_ in DUMPS.items():
        yield dataset, VOID.dataDump, node(path)
        yield dataset, DCAT.distribution, node(f"#{path}")
        yield node(f"#{path}"), RDF.type, DCAT.Distribution
        yield node(f"#{path}"), DCAT.downloadURL, node(path)
        yield node(f"#{path}"), DCAT.mediaType, NamedNode(_MEDIA_TYPES + format_.media_type)
    yield dataset, VOID.triples, Literal(triples)
    for domain, records in publication.records.items():
        for ontology in domain.triples.instances(OWL.Ontology):
            yield dataset, VOID.vocabulary, ontology
        yield from ((dataset, VOID.exampleResource, entity) for entity in list(records.entities)[:1])


def dump(publication: SiteData, path: str) -> Path:
    """Written once for each snapshot, however many ask."""
    format_ = DUMPS[path]
    with publication.lock:
        file = publication.scratch / path
        if not file.exists():
            graph = None if format_.supports_datasets else DefaultGraph()
            publication.graph.dump(file.with_suffix(".part"), format_, from_graph=graph, prefixes=publication.prefixes)
            file.with_suffix(".part").rename(file)
    return file
