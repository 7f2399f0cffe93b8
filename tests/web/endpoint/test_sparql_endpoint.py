import socket

import httpx
import pytest
import rdflib
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from SPARQLWrapper import CSV, GET, JSON, JSONLD, POST, POSTDIRECTLY, RDFXML, TSV, TURTLE, URLENCODED, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed
from support.readings import put, quill
from support.running import ontoextract, serving

from ontoextract.store.writer import open_writer

EVENTS = """PREFIX sci: <https://w3id.org/ontoextract/science#> PREFIX schema: <https://schema.org/>
    SELECT ?name ?start ?due WHERE {
      ?event a sci:ScientificEvent ; schema:name ?name ; schema:startDate ?start ; sci:submissionDeadline ?due .
    }"""
SOURCES = "SELECT ?g { GRAPH ?g { ?g a <https://w3id.org/ontoextract/web#Page> } }"
GRAPH = "CONSTRUCT WHERE { ?event sci:acronym ?acronym }"
SD = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
BASE = "https://events.example/cfp/"
DIRECT = {"content-type": "application/sparql-query"}
UTF_16 = {"content-type": "application/sparql-query; charset=UTF-16"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder, BASE) as writer:
        put(writer, "home", quill())
        put(writer, "mail", quill())
    return folder


@pytest.fixture(scope="module")
def endpoint(store):
    with serving(store) as url:
        yield url


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def graphs(endpoint, client):
    return sorted(row["g"] for row in rows(client.get(endpoint, params={"query": SOURCES})))


def rows(response):
    assert response.status_code == 200, response.text
    return [{name: term["value"] for name, term in row.items()} for row in response.json()["results"]["bindings"]]


def test_get_and_both_posts_give_one_row_an_event(endpoint, client):
    for response in (
        client.get(endpoint, params={"query": EVENTS}),
        client.post(endpoint, data={"query": EVENTS}),
        client.post(endpoint, content=EVENTS, headers=DIRECT),
    ):
        assert rows(response) == [{"name": "Conference on Quill Systems", "start": "2027-06-14", "due": "2027-03-19"}]


def test_sparqlwrapper_is_understood_with_and_without_a_format(endpoint):
    wrapper = SPARQLWrapper(endpoint)
    wrapper.setQuery(EVENTS)
    assert len(wrapper.queryAndConvert().getElementsByTagName("result")) == 1
    wrapper.setReturnFormat(JSON)
    assert wrapper.queryAndConvert()["results"]["bindings"][0]["due"]["datatype"] == str(rdflib.XSD.date)


@pytest.mark.parametrize(("method", "how"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper_by_each_method(endpoint, graphs, method, how):
    wrapper = SPARQLWrapper(endpoint, returnFormat=JSON, defaultGraph=graphs[0])
    wrapper.setMethod(method)
    wrapper.setRequestMethod(how)
    wrapper.setQuery('SELECT ?e ?said { ?e sci:acronym [] BIND ("ação + 論文" AS ?said) }')
    (row,) = wrapper.queryAndConvert()["results"]["bindings"]
    assert (row["e"]["value"].split("#")[0], row["said"]["value"]) == (graphs[0], "ação + 論文")
    wrapper.setQuery("SELECT {")
    with pytest.raises(QueryBadFormed, match="bad query"):
        wrapper.query()


@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")
@pytest.mark.parametrize(
    ("query", "format_"), [(EVENTS, CSV), (EVENTS, TSV), (GRAPH, TURTLE), (GRAPH, RDFXML), (GRAPH, JSONLD)]
)
def test_sparqlwrapper_gets_the_format_that_it_asks_for(endpoint, query, format_):
    wrapper = SPARQLWrapper(endpoint, returnFormat=format_)
    wrapper.setQuery(query)
    result = wrapper.query()
    assert format_.replace("json-ld", "ld+json") in result.info()["content-type"].replace("tab-separated-values", TSV)
    converted = result.convert()
    assert (
        "Quill"
        in (converted if isinstance(converted, bytes) else converted.serialize(encoding="utf-8")).decode().title()
    )


@pytest.mark.filterwarnings("ignore:Dataset.default_context is deprecated")
@pytest.mark.parametrize(("method", "format_"), [("GET", "xml"), ("POST", "json"), ("POST_FORM", "xml")])
def test_rdflib_uses_the_endpoint_as_a_graph(endpoint, graphs, method, format_):
    remote = SPARQLStore(endpoint, method=method, returnFormat=format_)
    merged = rdflib.Graph(remote)
    acronym = rdflib.URIRef("https://w3id.org/ontoextract/science#acronym")
    assert [row.due.toPython().isoformat() for row in merged.query(EVENTS)] == ["2027-03-19"]
    assert merged.query("ASK { [] sci:acronym 'QUILL' }").askAnswer
    assert str(merged.value(None, acronym, rdflib.Literal("QUILL"))) == f"{BASE}event/quill-2027"
    assert (
        rdflib.Graph(remote, identifier=graphs[0]).value(None, acronym, rdflib.Literal("QUILL")).startswith(graphs[0])
    )
    dataset = rdflib.Dataset(remote)
    assert len(dataset.query(EVENTS)) == 1
    assert sorted(str(row.g) for row in dataset.query(SOURCES)) == graphs
    if format_ == "xml":
        assert list(merged.query(GRAPH).graph.objects()) == [rdflib.Literal("QUILL")]


@pytest.mark.parametrize(
    "accept", ["text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"]
)
@pytest.mark.filterwarnings("ignore:ConjunctiveGraph is deprecated")
def test_a_bare_get_describes_the_service_at_the_stores_base(endpoint, client, accept):
    response = client.get(endpoint, headers={"accept": accept})
    assert (response.headers["content-type"].split(";")[0], "Accept" in response.headers["vary"]) == (accept, True)
    description = rdflib.Graph().parse(data=response.text, format=accept)
    service = description.value(None, SD.endpoint, rdflib.URIRef(f"{BASE}sparql"))
    assert (service, rdflib.RDF.type, SD.Service) in description
    assert list(description.objects(service, SD.supportedLanguage)) == [SD.SPARQL11Query]
    assert len(list(description.objects(service, SD.resultFormat))) == 10


def test_a_browser_is_sent_to_the_query_page(endpoint, client):
    response = client.get(endpoint, headers={"accept": "text/html,application/xml;q=0.9,*/*;q=0.8"})
    assert (response.status_code, response.headers["location"]) == (303, "query")


@pytest.mark.parametrize("params", [{}, {"query": EVENTS}])
def test_head_is_get_without_the_body(endpoint, client, params):
    head, get = client.head(endpoint, params=params), client.get(endpoint, params=params)
    assert (head.status_code, head.content, head.headers["content-type"]) == (200, b"", get.headers["content-type"])
    assert int(head.headers["content-length"]) == len(get.content)


def test_the_methods_are_named(endpoint, client):
    assert (
        client.options(endpoint).headers["allow"] == client.put(endpoint).headers["allow"] == "GET, HEAD, POST, OPTIONS"
    )


def test_a_script_on_another_site_may_ask_and_read_a_refusal(endpoint, client):
    origin = {"origin": "https://other.example"}
    asked = {"access-control-request-method": "POST", "access-control-request-headers": "content-type"}
    for response, status in (
        (client.options(endpoint, headers=origin | asked), 200),
        (client.post(endpoint, content="ASK {}", headers=origin | DIRECT), 200),
        (client.post(endpoint, content="SELEKT", headers=origin | DIRECT), 400),
    ):
        assert (response.status_code, response.headers["access-control-allow-origin"]) == (status, "*")


@pytest.mark.parametrize(
    ("query", "accept", "chosen"),
    [
        (EVENTS, "text/csv;q=0.5, application/sparql-results+xml", "application/sparql-results+xml"),
        (EVENTS, "text/turtle, text/tab-separated-values;q=0.1", "text/tab-separated-values"),
        (EVENTS, "*/*, text/csv", "text/csv"),
        (EVENTS, "*/*, application/sparql-results+json;q=0", "application/sparql-results+xml"),
        (EVENTS, "application/json", "application/sparql-results+json"),
        (GRAPH, "*/*", "text/turtle"),
        (GRAPH, "application/ld+json", "application/ld+json"),
        (GRAPH, "application/rdf+xml", "application/rdf+xml"),
    ],
)
def test_negotiation(endpoint, client, query, accept, chosen):
    response = client.get(endpoint, params={"query": query}, headers={"accept": accept})
    assert response.headers["content-type"].split(";")[0] == chosen
    assert "quill" in response.text.lower()


@pytest.mark.parametrize(
    ("default", "named", "in_default", "in_named"),
    [
        ([], [], [0], [0]),
        ([1], [], [1], []),
        ([], [1], [], [1]),
        ([0, 1], [1, 0], [0, 1], [0, 1]),
        ([1, 1], [1, 1], [1], [1]),
    ],
)
def test_a_dataset_in_the_request_replaces_the_querys(endpoint, client, graphs, default, named, in_default, in_named):
    query = f"""SELECT ?e ?g FROM <{graphs[0]}> FROM NAMED <{graphs[0]}>
        {{ {{ ?e sci:acronym [] }} UNION {{ GRAPH ?g {{ [] sci:acronym [] }} }} }}"""
    dataset = {"default-graph-uri": [graphs[n] for n in default], "named-graph-uri": [graphs[n] for n in named]}
    for response in (
        client.get(endpoint, params={"query": query} | dataset),
        client.post(endpoint, data={"query": query} | dataset),
        client.post(endpoint, params=dataset, content=query, headers=DIRECT),
    ):
        assert sorted(graphs.index(row["e"].split("#")[0]) for row in rows(response) if "e" in row) == in_default
        assert sorted(graphs.index(row["g"]) for row in rows(response) if "g" in row) == in_named


@pytest.mark.parametrize(
    ("method", "request_", "status", "said"),
    [
        ("GET", {"params": {"qeury": "ASK {}"}}, 400, "one query"),
        ("GET", {"headers": {"accept": "text/csv"}}, 406, "text/turtle"),
        ("POST", {"content": "ASK {}", "headers": DIRECT, "params": {"query": "ASK {}"}}, 400, "one query"),
        ("GET", {"params": {"query": ["ASK {}", "ASK {}"]}}, 400, "one query"),
        ("GET", {"params": {"query": "SELEKT"}}, 400, "bad query"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400, "cannot be answered"),
        ("GET", {"params": {"query": GRAPH}, "headers": {"accept": "text/csv"}}, 406, "text/turtle"),
        ("GET", {"params": {"query": "PREFIX a: <a:> DROP ALL"}}, 400, "updates are refused"),
        ("POST", {"data": {"update": "DROP ALL"}}, 400, "updates are refused"),
        ("POST", {"content": "DROP ALL", "headers": {"content-type": "application/sparql-update"}}, 400, "updates"),
        ("POST", {"content": "ASK {}"}, 415, "sparql-query"),
        ("POST", {"content": b"ASK { \xff }", "headers": DIRECT}, 400, "UTF-8"),
        ("POST", {"content": "query=ASK%7B%7D"}, 415, "urlencoded"),
        ("POST", {"content": "ASK {}", "headers": {"content-type": "text/plain"}}, 415, "sparql-query"),
        ("POST", {"content": "ASK {}".encode("utf-16"), "headers": UTF_16}, 415, "UTF-8"),
        ("POST", {"data": {"query": "ASK {}", "x": [""] * 10_000}}, 400, "10000 parameters"),
        ("PUT", {"content": "ASK {}", "headers": DIRECT}, 405, "PUT is refused"),
        ("DELETE", {}, 405, "read-only"),
    ],
)
def test_a_refusal_gives_its_reason_and_harms_nothing(endpoint, client, method, request_, status, said):
    response = client.request(method, endpoint, **request_)
    assert (response.status_code, said in response.text) == (status, True), response.text
    assert len(rows(client.get(endpoint, params={"query": EVENTS}))) == 1


@pytest.mark.parametrize(
    "spelling",
    [
        "SERVICE <{}>",
        "sErViCe SILENT<{}>",
        "?s ?p 1SERVICE<{}>",
        "SERVICE#x\n<{}>",
        "SERV\\u0049CE <{}>",
        "SERVICEmock:",
    ],
)
def test_service_calls_no_one(endpoint, client, spelling):
    with socket.create_server(("127.0.0.1", 0)) as mock:
        address = f"http://127.0.0.1:{mock.getsockname()[1]}/"
        query = f"PREFIX mock: <{address}> ASK {{ {spelling.format(address)} {{ ?a ?b ?c }} }}"
        assert client.get(endpoint, params={"query": query}).status_code == 400
        mock.setblocking(False)
        with pytest.raises(BlockingIOError):
            mock.accept()


def test_the_word_service_is_otherwise_free(endpoint, client):
    query = """PREFIX service: <a:service>
        SELECT ?service { BIND ("Web SERVICE <x>" AS ?service) BIND (service:a AS ?Service) }"""
    assert rows(client.get(endpoint, params={"query": query})) == [{"service": "Web SERVICE <x>"}]


def test_healthz(endpoint, client):
    assert client.get(endpoint.replace("sparql", "healthz")).text == "ok\n"


def test_new_data_appears_without_a_restart(tmp_path, client):
    with open_writer(tmp_path) as writer, serving(tmp_path) as url:
        assert rows(client.get(url, params={"query": EVENTS})) == []
        put(writer, "a", quill())
        writer.write_snapshot()
        assert len(rows(client.get(url, params={"query": EVENTS}))) == 1


@pytest.mark.parametrize(
    ("query", "format_"), [("events", "csv"), (GRAPH, "turtle"), ("# add\n# add\nASK { [] sci:year [] }", "json")]
)
def test_an_endpoint_answers_as_its_store_does(store, endpoint, query, format_):
    local = ontoextract("query", query, "--format", format_, "--store", store)
    remote = ontoextract("query", query, "--format", format_, "--endpoint", endpoint)
    assert (remote.returncode, remote.stdout) == (0, local.stdout)
    assert local.stdout


@pytest.mark.parametrize(
    ("path", "query", "said"), [("sparql", "SELEKT {}", "bad query"), ("queries", "ASK {}", "HTTP 405")]
)
def test_an_endpoints_refusal_is_one_line(endpoint, path, query, said):
    done = ontoextract("query", query, "--endpoint", endpoint.replace("sparql", path))
    assert (done.returncode, done.stderr.count("\n"), said in done.stderr) == (2, 1, True), done.stderr


def test_a_busy_port_is_one_line(store, endpoint):
    done = ontoextract("serve", "--store", store, "--port", httpx.URL(endpoint).port)
    assert (done.returncode, "in use" in done.stderr) == (2, True)
