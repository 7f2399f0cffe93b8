"""Publishing to Oxigraph's server and to Virtuoso, and comparing what they then hold with the store."""

from decimal import Decimal

import httpx
import pytest
from pyoxigraph import DefaultGraph, Literal, NamedNode, Quad, RdfFormat, Store, parse
from support.quill_site import BASE, committee, dates, mail, save

from ontoextract.rdf.namespaces import XSD
from ontoextract.sparql.replication.replicator import ReplicationOptions, Replicator
from ontoextract.sparql.replication.sent_log import open_sent_log
from ontoextract.sparql.replication.target_connection import Credentials, TargetConnection, parse_endpoint_url
from ontoextract.sparql.replication.target_store import TargetEndpoints, TargetStore
from ontoextract.store.snapshots.pointer import Snapshot
from ontoextract.store.store_files import Pointer

GRAPH = NamedNode("https://events.example/graph")
OURS = 'REGEX(STR(?g), "^(http://localhost:8000/|https://[a-z]+.example/)")'


@pytest.fixture(params=["oxigraph", "virtuoso"])
def server(request, monkeypatch):
    server = request.getfixturevalue(request.param)
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    for name in graphs(server):
        server.ask(update=f"CLEAR GRAPH <{name}>")
    return server


def rows(server, query):
    return server.ask(query=query).json()["results"]["bindings"]


def graphs(server):
    return [row["g"]["value"] for row in rows(server, f"SELECT DISTINCT ?g {{ GRAPH ?g {{?s ?p ?o}} FILTER({OURS}) }}")]


def term(found):
    if found["type"] == "uri":
        return NamedNode(found["value"])
    datatype = NamedNode(found["datatype"]) if "datatype" in found else None
    return Literal(found["value"], language=found.get("xml:lang"), datatype=datatype)


def canonical(quads):
    """A list, so that a triple that is there twice shows."""

    def value(node):
        kind = getattr(node, "datatype", None)
        if kind == XSD.boolean:
            return node.value in ("1", "true")
        return Decimal(node.value).normalize() if kind == XSD.decimal else node

    return sorted(f"{quad.graph_name} {quad.subject} {quad.predicate} {value(quad.object)}" for quad in quads)


def held(server):
    quads = []
    for name in graphs(server):
        query, start = f"SELECT * {{ GRAPH <{name}> {{?s ?p ?o}} }} ORDER BY ?s ?p STR(?o) LIMIT 100", len(quads)
        while page := rows(server, f"{query} OFFSET {len(quads) - start}"):
            quads += [Quad(*(term(row[variable]) for variable in "spo"), NamedNode(name)) for row in page]
    return canonical(quads)


def stored(keeper, *others, evidence=True):
    quads = list(parse("\n".join(keeper.quads()), RdfFormat.N_QUADS))
    entities = [Quad(*quad.triple, GRAPH) for quad in quads if quad.graph_name == DefaultGraph()]
    return canonical([*entities, *others, *(quad for quad in quads if evidence and quad.graph_name != DefaultGraph())])


def test_the_target_follows_the_store_and_keeps_what_others_put_there(server, keeper, site, tmp_path):
    def publish(*options):
        said = keeper("publish", server.url, "--graph", GRAPH.value, *options).stderr
        assert "Not found" not in said
        return said

    theirs = Quad(NamedNode(f"{BASE}event/quill-2027"), NamedNode("https://schema.org/name"), Literal("Theirs"), GRAPH)
    server.ask(update=f"INSERT DATA {{ GRAPH {GRAPH} {{ {theirs.triple} }} }}")
    assert f"would add {len(keeper.triples())} triples" in publish("--dry-run")
    assert held(server) == canonical([theirs]) and not (keeper.store / "published").exists()
    publish()
    assert held(server) == stored(keeper, theirs, evidence=False)
    publish("--evidence")
    assert "added 0 triples, removed 0," in publish()

    before = keeper.quads()
    twin = save(tmp_path / "twin.eml", mail(2, "1 March", "PLUME", "Plumage"))
    keeper("ingest", save(site / "dates.html", dates("7 March"), day=2), twin)
    after = keeper.quads()
    assert f"added {len(after - before)} triples, removed {len(before - after)}," in publish()
    assert held(server) == stored(keeper, theirs)
    for command in (["correct", "merge", "quill-2027", "plume-2027"], ["rebuild", "--base", "https://moved.example/"]):
        keeper(*command)
        publish()
        assert held(server) == stored(keeper, theirs)
    publish("--no-evidence")
    assert held(server) == stored(keeper, theirs, evidence=False)
    publish("--withdraw")
    assert held(server) == canonical([theirs])


def test_what_is_forgotten_leaves_the_target_and_no_trace_in_the_store(server, keeper, site, tmp_path):
    people = committee(["Zelda Zebrafish, Ink Labs", "Bo Wren, Parchment Institute", "Cy Lark, Ink Labs"])
    secret = save(tmp_path / "secret.eml", mail(2, "1 March", "OKAPI", "Okapi Stripes"))
    keeper("ingest", save(site / "committee.html", people, day=2), secret)
    keeper("publish", server.url, "--graph", GRAPH.value, "--evidence")
    (person,) = (
        triple.split()[0].strip("<>") for triple in keeper.triples() if "/person/" in triple and '"Zelda' in triple
    )
    words = ["zelda", "okapi", person.removeprefix(BASE)]
    assert all(word in str(held(server)).lower() for word in words)
    keeper("forget", secret, "--person", "Zelda Zebrafish")

    def traces():
        files = [path.read_bytes().lower() for path in keeper.store.rglob("*") if path.is_file()]
        return [word for word in words if any(word.encode() in file for file in files)]

    assert traces() == []
    keeper("publish", server.url, "--graph", GRAPH.value)
    assert held(server) == stored(keeper)
    assert traces() == [] == [word for word in words if word in str(held(server)).lower()]


def test_additions_may_go_by_the_graph_store_protocol(server, keeper):
    keeper("publish", server.url, "--graph", GRAPH.value, "--evidence", "--graph-store-url", server.graph_store)
    assert held(server) == stored(keeper)
    keeper("publish", server.url, "--graph", GRAPH.value, "--withdraw")
    assert held(server) == []


def test_queries_to_another_store_are_noticed(oxigraph, virtuoso, keeper):
    elsewhere = ["--graph", "urn:example:elsewhere", "--query-url", virtuoso.url.removesuffix("-auth")]
    assert "same store" in keeper("publish", oxigraph.url, *elsewhere, status=2).stderr


def test_afresh_fills_an_emptied_target(server, keeper):
    keeper("publish", server.url, "--graph", GRAPH.value)
    server.ask(update=f"CLEAR GRAPH {GRAPH}")
    keeper("publish", server.url, "--graph", GRAPH.value, "--afresh")
    assert held(server) == stored(keeper, evidence=False)


def test_virtuoso_says_what_it_lacks(virtuoso, keeper, monkeypatch):
    assert "set ONTOEXTRACT_PUBLISH_USER" in keeper("publish", virtuoso.url, status=2).stderr
    for name, value in virtuoso.environment.items():
        monkeypatch.setenv(name, value)
    assert "--graph" in keeper("publish", virtuoso.url, status=2).stderr
    monkeypatch.setenv("ONTOEXTRACT_PUBLISH_PASSWORD", "wrong")
    assert "refused" in keeper("publish", virtuoso.url, status=2).stderr


def replicate(server, folder, values, batch_size=1000):
    """Publishes a graph of any values, which no page need give."""
    graph = Store()
    graph.extend(Quad(NamedNode(f"{BASE}é/{number}"), NamedNode(f"{BASE}value"), value) for number, value in values)
    url = parse_endpoint_url(server.url)
    with open_sent_log(folder, server.url, create=True) as sent, httpx.Client(timeout=60) as client:
        snapshot = Snapshot(graph, Pointer("", "", 0, BASE, {}, "", 1), evidence=None)
        changes = Replicator(snapshot, sent, ReplicationOptions(GRAPH))
        connection = TargetConnection(client, Credentials.from_environment(server.environment))
        changes.apply(TargetStore(connection, TargetEndpoints(url, url, None)), batch_size, lambda *_: None)
    assert changes.not_found == 0
    return canonical(Quad(*quad.triple, GRAPH) for quad in graph)


def test_text_stays_text(server, tmp_path):
    texts = [
        '" } } ; CLEAR ALL #',
        "\\u0022 \\\\U00000022 \\",
        "'''\"\"\"\r\n\t\x01",
        "Zé 東京 😀",
        "",
        "é" * 5000,
        "?o ??",
    ]
    wanted = replicate(server, tmp_path, enumerate(map(Literal, texts)))
    assert held(server) == wanted
    assert replicate(server, tmp_path, []) == held(server) == []


def test_values_that_the_target_respells_are_still_removed(server, tmp_path):
    spellings = {
        XSD.boolean: ["true", "false"],
        XSD.decimal: ["0.93", "1", "0.1234567890123456"],
        XSD.double: ["0.123456789", "0.30000000000000004", "1e30"],
        XSD.float: ["1.1"],
        XSD.date: ["2027-03-05", "2027-03-05Z"],
        XSD.time: ["23:59:00-12:00"],
        XSD.dateTime: ["2027-03-05T23:59:00-12:00", "2027-03-05T23:59:00", "2027-03-05T23:59:00.12345Z"],
        XSD.gYear: ["2027"],
    }
    values = [Literal(text, datatype=kind) for kind, texts in spellings.items() for text in texts]
    replicate(server, tmp_path, enumerate([*values, Literal("olá", language="pt-BR")]))
    assert len(held(server)) == len(values) + 1
    assert replicate(server, tmp_path, []) == held(server) == []


def test_a_moment_stays_when_its_other_spelling_goes(server, tmp_path):
    moments = [
        (1, Literal(text, datatype=XSD.dateTime)) for text in ("2027-03-05T23:00:00-12:00", "2027-03-06T11:00:00Z")
    ]
    replicate(server, tmp_path, moments)
    assert replicate(server, tmp_path, moments[:1]) == held(server)


def test_more_than_fits_one_update_or_one_answer(server, tmp_path):
    values = [(number % 120, Literal(f"text {number}")) for number in range(3000)]
    replicate(server, tmp_path, values, batch_size=3000)
    assert rows(server, f"SELECT (COUNT(*) AS ?n) {{ GRAPH {GRAPH} {{?s ?p ?o}} }}")[0]["n"]["value"] == "3000"
    assert replicate(server, tmp_path, values[:2], batch_size=3000) == held(server)


def test_withdrawing_from_a_union_default_graph_leaves_the_copies_in_named_graphs(union_oxigraph, keeper):
    server = union_oxigraph
    keeper("publish", server.url, "--evidence")
    theirs = f'<{BASE}event/quill-2027> <https://w3id.org/ontoextract/science#acronym> "QUILL"'
    server.ask(update=f"INSERT DATA {{ GRAPH <urn:example:theirs> {{ {theirs} }} }}")
    keeper("publish", server.url, "--withdraw")
    assert [row["o"]["value"] for row in rows(server, "SELECT ?o { ?s ?p ?o }")] == ["QUILL"]
    assert len(rows(server, "SELECT ?o { GRAPH <urn:example:theirs> { ?s ?p ?o } }")) == 1


def test_a_delete_from_the_default_graph_restores_the_copies_in_the_same_request(oxigraph):
    """The mock deletes from every graph, as RDF4J does."""
    store, quad = Store(), Quad(GRAPH, GRAPH, Literal("x"))
    copy = Quad(*quad.triple, GRAPH)
    store.extend([quad, copy])

    class DeletingEverywhere:
        def post(self, url, content, headers):
            store.remove(copy)
            store.update(content.decode())

    url = parse_endpoint_url(oxigraph.url)
    TargetStore(DeletingEverywhere(), TargetEndpoints(url, url, None)).remove([quad], [copy])
    assert list(store) == [copy]
