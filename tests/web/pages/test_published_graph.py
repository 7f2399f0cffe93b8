"""What a harvester gets beside the data: vocabularies, names, named graphs, and the description in a dump."""

import httpx
import pytest
import rdflib
from pyoxigraph import RdfFormat, parse
from rdflib import DCTERMS, OWL, SH, SKOS, VOID, Literal, URIRef
from support.quill_site import Keeper, save, save_site
from support.running import serving

BASE = "https://events.example/graph/"
SCHEMA = rdflib.Namespace("https://schema.org/")
VOCABULARIES = {
    "ontology/science": OWL.Class,
    "ontology/science/areas": SKOS.Concept,
    "ontology/science/shapes": SH.NodeShape,
    "ontology/web": OWL.Class,
}


def graph(response):
    return rdflib.Graph().parse(data=response.raise_for_status().text, format="turtle")


def select(client, query):
    bindings = client.get("sparql", params={"query": query}).json()["results"]["bindings"]
    return {row["x"]["value"] for row in bindings}


@pytest.mark.parametrize(("path", "class_"), VOCABULARIES.items())
def test_a_vocabulary_is_served_and_is_a_graph_apart_from_the_data(client, published, path, class_):
    served = {str(term) for term in graph(client.get(f"{path}.ttl")).subjects(rdflib.RDF.type, class_, unique=True)}
    queried = select(client, f"SELECT ?x {{ GRAPH <{path}> {{ ?x a <{class_}> }} }}")
    assert len(queried) == len(served) > 0
    assert queried & served
    assert client.get(path).raise_for_status().headers["content-type"].startswith("text/html")
    assert select(client, "SELECT ?x { VALUES ?class { owl:Class sh:NodeShape } ?x a ?class }") == set()
    assert not any(f"<{BASE}{path}>" in quad for quad in published.quads())


def test_a_static_site_has_the_vocabularies(published, tmp_path):
    published("export", "--site", tmp_path)
    for path, class_ in VOCABULARIES.items():
        assert (None, rdflib.RDF.type, class_) in rdflib.Graph().parse(tmp_path / f"{path}.ttl")
        assert (tmp_path / path / "index.html").exists()


def test_a_description_names_what_it_links(client, quill):
    described = graph(client.get(f"{quill}.ttl"))
    assert {"Nib design", "Ada Reed", "University of Vellum"} <= set(map(str, described.objects(None, SCHEMA.name)))
    assert described.value(URIRef("https://w3id.org/ontoextract/science#Submission"), rdflib.RDFS.label)
    place = graph(client.get("place/porto-pt.ttl"))
    assert place.value(URIRef(BASE + quill), SCHEMA.name) == Literal("Conference on Quill Systems")
    assert client.get("topic/nib-design").text.count(f'href="../{quill}"') == 1


@pytest.mark.parametrize("rdf_format", [RdfFormat.N_QUADS, RdfFormat.TRIG])
def test_formats_with_graphs_are_negotiated(client, quill, rdf_format):
    def graphs(path, **parameters):
        response = client.get(path, params=parameters, headers={"Accept": rdf_format.media_type})
        assert response.headers["content-type"].startswith(rdf_format.media_type)
        return {getattr(quad.graph_name, "value", None) for quad in parse(response.content, rdf_format)}

    source = min(select(client, "SELECT ?x { GRAPH ?x { ?x a web:Page } }"))
    assert graphs(source.removeprefix(BASE)) == {source}
    assert graphs("ontology/science/areas") == {f"{BASE}ontology/science/areas"}
    assert graphs(quill) == graphs("sparql", query=f"DESCRIBE <{quill}>") == {None}


def test_a_dump_states_its_date_vocabularies_and_links_and_only_the_licence_that_is_set(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"), "--base", BASE)
    keeper("link", save(tmp_path / "links.csv", "type,acronym,wikidata\nseries,QUILL,Q42\n"))
    dataset = URIRef(f"{BASE}#dataset")
    with serving(keeper.store) as endpoint:
        before = httpx.get(endpoint.replace("sparql", "dump.ttl"), timeout=60)
        keeper("settings", "license=https://licence.example/by")
        after = httpx.get(before.url, headers={"If-None-Match": before.headers["etag"]}, timeout=60)
    assert (None, DCTERMS.license, None) not in graph(before)
    dump = graph(after)
    assert dump.value(dataset, DCTERMS.license) == URIRef("https://licence.example/by")
    assert dump.value(dataset, DCTERMS.modified).toPython().tzinfo
    assert {URIRef(SCHEMA), URIRef("http://www.w3.org/ns/prov")} <= set(dump.objects(dataset, VOID.vocabulary))
    target = dump.value(None, VOID.uriSpace, Literal("http://www.wikidata.org/"))
    linkset = dump.value(None, VOID.objectsTarget, target)
    assert (dump.value(linkset, VOID.linkPredicate), dump.value(linkset, VOID.triples)) == (OWL.sameAs, Literal(1))
    (tmp_path / "dump.ttl").write_bytes(after.content)
    keeper("validate", tmp_path / "dump.ttl")
