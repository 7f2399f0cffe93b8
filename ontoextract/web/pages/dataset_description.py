"""The description of the dataset in VoID and DCAT, and the dumps that it lists."""

from collections.abc import Iterator

from pyoxigraph import DefaultGraph, Literal, NamedNode, RdfFormat

from ontoextract.claims.provenance import Statement
from ontoextract.rdf.namespaces import OWL, RDF, Namespace
from ontoextract.store.curation.dataset_settings import DatasetSettings
from ontoextract.web.pages.ontology_reference import DCTERMS
from ontoextract.web.pages.site_data import SiteData
from ontoextract.web.pages.unnamed_file import UnnamedFile

VOID_PATH = ".well-known/void"
DUMPS = {"dump.ttl": RdfFormat.TURTLE, "dump.nt": RdfFormat.N_TRIPLES, "dump.nq": RdfFormat.N_QUADS}
"""The format of each dump, by its path. The N-Quads dump also has the graphs of the sources."""

DCAT = Namespace("http://www.w3.org/ns/dcat#")
FOAF = Namespace("http://xmlns.com/foaf/0.1/")
VOID = Namespace("http://rdfs.org/ns/void#")
VOID_PREFIXES = {"dcat": str(DCAT), "dcterms": str(DCTERMS), "foaf": str(FOAF), "void": str(VOID)}
_IANA_MEDIA_TYPES = "https://www.iana.org/assignments/media-types/"


def describe_dataset(
    data: SiteData, settings: DatasetSettings, triple_count: int, has_endpoint: bool
) -> Iterator[Statement]:
    """Yield the statements that describe the dataset, its publisher, its endpoint and its dumps."""
    description, dataset = data.node(VOID_PATH), data.node("#dataset")
    yield description, RDF.type, VOID.DatasetDescription
    yield description, FOAF.primaryTopic, dataset
    yield dataset, RDF.type, VOID.Dataset
    yield dataset, RDF.type, DCAT.Dataset
    yield dataset, DCTERMS.title, Literal(settings.title)
    yield dataset, DCAT.landingPage, data.node("")
    yield dataset, VOID.uriSpace, Literal(data.base)
    yield dataset, VOID.triples, Literal(triple_count)
    if settings.description:
        yield dataset, DCTERMS.description, Literal(settings.description)
    if settings.license:
        yield dataset, DCTERMS.license, NamedNode(settings.license)
    if settings.publisher:
        publisher = data.node("#publisher")
        yield dataset, DCTERMS.publisher, publisher
        yield publisher, RDF.type, FOAF.Agent
        yield publisher, FOAF.name, Literal(settings.publisher)
    if has_endpoint:
        endpoint = data.node("sparql")
        yield dataset, VOID.sparqlEndpoint, endpoint
        yield endpoint, RDF.type, DCAT.DataService
        yield endpoint, DCAT.endpointURL, endpoint
        yield endpoint, DCAT.servesDataset, dataset
    for path, rdf_format in DUMPS.items():
        distribution = data.node(f"#{path}")
        yield dataset, VOID.dataDump, data.node(path)
        yield dataset, DCAT.distribution, distribution
        yield distribution, RDF.type, DCAT.Distribution
        yield distribution, DCAT.downloadURL, data.node(path)
        yield distribution, DCAT.mediaType, NamedNode(_IANA_MEDIA_TYPES + rdf_format.media_type)
    for domain, records in data.records.items():
        for ontology in domain.triples.instances(OWL.Ontology):
            yield dataset, VOID.vocabulary, ontology
        if example := next(iter(records.entities), None):
            yield dataset, VOID.exampleResource, example


def dump_file(data: SiteData, path: str) -> UnnamedFile:
    """Return the file of one of `DUMPS`. It is written once for each snapshot, at the first request."""
    rdf_format = DUMPS[path]
    graph = None if rdf_format.supports_datasets else DefaultGraph()
    with data.lock:
        if path not in data.dumps:
            data.dumps[path] = UnnamedFile(
                lambda file: data.graph.dump(file, rdf_format, from_graph=graph, prefixes=data.prefixes)
            )
        return data.dumps[path]
