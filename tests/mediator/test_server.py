import socket

import httpx
import pytest
import rdflib
from readings import put, quill
from running import ontoextract, serving
from SPARQLWrapper import JSON, SPARQLWrapper

from ontoextract.store.writer import open_writer

EVENTS = """PREFIX sci: <https://w3id.org/ontoextract/science#> PREFIX schema: <https://schema.org/>
    SELECT ?name ?start ?due WHERE {
      ?event a sci:ScientificEvent ; schema:name ?name ; schema:startDate ?start ; sci:submissionDeadline ?due .
    }"""
GRAPH = "CONSTRUCT WHERE { ?event sci:acronym ?acronym }"
ENDLESS = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8)) + " } }"
DIRECT = {"content-type": "application/sparql-query"}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder) as writer:
        put(writer, "home", quill())
        put(writer, "mail", quill())
    return folder


@pytest.fixture(scope="module")
def endpoint(store):
    with serving(store, "--timeout", "2") as url:
        yield url


@pytest.fixture(scope="module")
def client():
    with httpx.Client(trust_env=False, timeout=60) as client:
        yield client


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


def test_a_dataset_in_the_request_is_used(endpoint, client):
    graphs = [row["g"] for row in rows(client.get(endpoint, params={"query": "SELECT ?g { GRAPH ?g {} }"}))]
    question = {"query": "SELECT ?e { ?e sci:acronym [] }", "default-graph-uri": graphs}
    assert {row["e"].split("#")[0] for row in rows(client.get(endpoint, params=question))} == set(graphs)
    assert len(graphs) == 2


@pytest.mark.parametrize(
    ("method", "request_", "status", "said"),
    [
        ("GET", {}, 400, "one query"),
        ("GET", {"params": {"query": ["ASK {}", "ASK {}"]}}, 400, "one query"),
        ("GET", {"params": {"query": "SELEKT"}}, 400, "bad query"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "no iri"}}, 400, "cannot be answered"),
        ("GET", {"params": {"query": GRAPH}, "headers": {"accept": "text/csv"}}, 406, "text/turtle"),
        ("GET", {"params": {"query": "PREFIX a: <a:> DROP ALL"}}, 400, "updates are refused"),
        ("POST", {"data": {"update": "DROP ALL"}}, 400, "updates are refused"),
        ("POST", {"content": "DROP ALL", "headers": {"content-type": "application/sparql-update"}}, 400, "updates"),
        ("POST", {"content": "ASK {}"}, 415, "sparql-query"),
        ("POST", {"content": b"ASK { \xff }", "headers": DIRECT}, 400, "UTF-8"),
        ("POST", {"content": "ASK {}" + " " * 1_000_000, "headers": DIRECT}, 413, "bytes"),
        ("POST", {"content": "ASK " + "{" * 50_000 + "}" * 50_000, "headers": DIRECT}, 400, "too deeply"),
        ("POST", {"content": ENDLESS, "headers": DIRECT}, 503, "2 seconds"),
        ("PUT", {"content": "ASK {}", "headers": DIRECT}, 405, "Not Allowed"),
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
        writer.publish()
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
    ("path", "query", "said"), [("sparql", "SELEKT {}", "bad query"), ("none", "ASK {}", "Not Found")]
)
def test_an_endpoints_refusal_is_one_line(endpoint, path, query, said):
    done = ontoextract("query", query, "--endpoint", endpoint.replace("sparql", path))
    assert (done.returncode, done.stderr.count("\n"), said in done.stderr) == (2, 1, True), done.stderr


def test_a_busy_port_is_one_line(store, endpoint):
    done = ontoextract("serve", "--store", store, "--port", httpx.URL(endpoint).port)
    assert (done.returncode, "in use" in done.stderr) == (2, True)
