"""The description of the dataset in VoID and DCAT, and the dumps that it lists."""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain
from typing import IO
from urllib.parse import quote

from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, RdfFormat, serialize

from ontoextract.claims.provenance import Statement
from ontoextract.rdf.namespaces import OWL, RDF, XSD, Namespace
from ontoextract.store.curation.dataset_settings import DatasetSettings
from ontoextract.web.pages.dataset_statistics import DatasetStatistics, measure_dataset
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


class DatasetDescription:
    """Describes one snapshot, and writes its dumps."""

    def __init__(self, data: SiteData, has_endpoint: bool) -> None:
        self._data = data
        self._has_endpoint = has_endpoint

    def statements(self, settings: DatasetSettings) -> Iterator[Statement]:
        """Yield the statements that describe the dataset, its publisher, endpoint, dumps, vocabularies and links."""
        data = self._data
        description, dataset = data.node(VOID_PATH), data.node("#dataset")
        yield description, RDF.type, VOID.DatasetDescription
        yield description, FOAF.primaryTopic, dataset
        yield dataset, RDF.type, VOID.Dataset
        yield dataset, RDF.type, DCAT.Dataset
        yield dataset, DCTERMS.title, Literal(settings.title)
        yield dataset, DCAT.landingPage, data.node("")
        yield dataset, VOID.uriSpace, Literal(data.base)
        yield dataset, VOID.triples, Literal(self.statistics.triples)
        if settings.description:
            yield dataset, DCTERMS.description, Literal(settings.description)
        yield from self._terms_and_date(dataset, settings)
        if settings.publisher:
            publisher = data.node("#publisher")
            yield dataset, DCTERMS.publisher, publisher
            yield publisher, RDF.type, FOAF.Agent
            yield publisher, FOAF.name, Literal(settings.publisher)
        if self._has_endpoint:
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
            yield from self._terms_and_date(distribution, settings)
        for records in data.records.values():
            if example := next(iter(records.entities), None):
                yield dataset, VOID.exampleResource, example
        ontologies = {ontology.value for domain in data.domains for ontology in domain.triples.instances(OWL.Ontology)}
        for vocabulary in sorted(ontologies | self.statistics.vocabularies):
            yield dataset, VOID.vocabulary, NamedNode(vocabulary)
        yield from self._linksets(dataset)

    def dump(self, path: str, settings: DatasetSettings) -> UnnamedFile:
        """Return the file of one of `DUMPS`. It is written at the first request, and again if the settings change."""
        data = self._data
        with data.lock:
            if path not in data.dumps or data.dumps[path][0] != settings:
                data.dumps[path] = settings, UnnamedFile(partial(self._write_dump, DUMPS[path], settings))
            return data.dumps[path][1]

    def _write_dump(self, rdf_format: RdfFormat, settings: DatasetSettings, file: IO[bytes]) -> None:
        """Write the description, which has a graph of its own where the format allows, and then the data."""
        data, has_graphs = self._data, rdf_format.supports_datasets
        graph = data.node(VOID_PATH) if has_graphs else DefaultGraph()
        description = (Quad(*statement, graph) for statement in self.statements(settings))
        quads = chain(description, data.snapshot.default_graph(), data.snapshot.source_quads() if has_graphs else ())
        serialize(quads, file, rdf_format, prefixes=data.prefixes | VOID_PREFIXES)

    def _terms_and_date(self, node: NamedNode, settings: DatasetSettings) -> Iterator[Statement]:
        if settings.license:
            yield node, DCTERMS.license, NamedNode(settings.license)
        if self.statistics.modified:
            yield node, DCTERMS.modified, Literal(self.statistics.modified, datatype=XSD.dateTime)

    def _linksets(self, dataset: NamedNode) -> Iterator[Statement]:
        for (property_, host), count in sorted(self.statistics.links.items(), key=str):
            name = quote(host.replace("://", "-").rstrip("/"), safe="")
            linkset = self._data.node(f"#links/{name}/{quote(property_.value, safe='')}")
            target = self._data.node(f"#target/{name}")
            yield dataset, VOID.subset, linkset
            yield linkset, RDF.type, VOID.Linkset
            yield linkset, VOID.linkPredicate, property_
            yield linkset, VOID.triples, Literal(count)
            yield linkset, VOID.subjectsTarget, dataset
            yield linkset, VOID.objectsTarget, target
            yield target, RDF.type, VOID.Dataset
            yield target, VOID.uriSpace, Literal(host)

    @cached_property
    def statistics(self) -> DatasetStatistics:
        return measure_dataset(self._data.snapshot)
