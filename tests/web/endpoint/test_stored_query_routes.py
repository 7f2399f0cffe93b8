import csv
import io
import json

import httpx
import pytest
from support.readings import put, quill
from support.running import ontoextract, serving

from ontoextract.store.writer import open_writer

BASE = "https://events.example/cfp/"
FORMULA = '=SUM(1, 2) "Quill" à mão'
ROW = {
    "acronym": "QUILL",
    "name": FORMULA,
    "start": "2027-06-14",
    "city": None,
    "country": None,
    "due": "2027-03-19",
    "event": f"{BASE}event/quill-2027",
}


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder, BASE) as writer:
        put(writer, "home", quill(name=FORMULA, location=None))
    return folder


@pytest.fixture(scope="module")
def client(store):
    with (
        serving(store) as url,
        httpx.Client(base_url=url.removesuffix("sparql"), trust_env=False, timeout=60) as client,
    ):
        yield client


def test_the_list_has_each_query_with_its_parameters(client):
    listed = {query["name"]: query for query in client.get("/queries").json()}
    assert listed["upcoming-deadlines"]["url"] == f"{BASE}queries/upcoming-deadlines"
    assert listed["upcoming-deadlines"]["parameters"] == [
        {"name": "from", "type": "date", "required": False, "default": "today", "help": "the first day to list"}
    ]
    assert listed["by-topic"]["parameters"][0]["required"]


@pytest.mark.parametrize(
    ("extension", "media_type"), [("json", "application/json"), ("jsonl", "application/x-ndjson"), ("csv", "text/csv")]
)
def test_an_extension_does_what_accept_does(client, extension, media_type):
    negotiated = client.get("/queries/events", headers={"accept": media_type})
    named = client.get(f"/queries/events.{extension}", headers={"accept": "text/html"})
    assert (named.headers["content-type"].split(";")[0], named.text) == (media_type, negotiated.text)
    assert "Accept" in negotiated.headers["vary"]


def test_rows_are_flat_and_the_same_on_the_command_line(client, store):
    lines = ontoextract("query", "events", "--format", "jsonl", "--store", store).stdout
    assert lines == client.get("/queries/events.jsonl").text
    assert [json.loads(line) for line in lines.splitlines()] == client.get("/queries/events").json() == [ROW]


def test_only_the_flat_csv_is_changed_for_spreadsheets(client):
    flat = client.get("/queries/events.csv")
    exact = client.get(
        "/sparql",
        params={"query": "SELECT ?name { [] sci:acronym [] ; schema:name ?name }"},
        headers={"accept": "text/csv"},
    )
    assert [next(csv.DictReader(io.StringIO(response.text)))["name"] for response in (flat, exact)] == [
        f"'{FORMULA}",
        FORMULA,
    ]


def test_numbers_and_truths_keep_their_type_unless_they_only_claim_it(store):
    query = "SELECT ?v { VALUES ?v { -3 1.5 true '7' 'INF'^^xsd:double '=1+1'^^xsd:integer } }"
    lines, table = (ontoextract("query", query, "--format", name, "--store", store).stdout for name in ("jsonl", "csv"))
    assert lines.splitlines() == [json.dumps({"v": value}) for value in (-3, 1.5, True, "7", "INF", "=1+1")]
    assert table.split() == ["v", "-3", "1.5", "true", "7", "INF", "'=1+1"]


@pytest.mark.parametrize(
    ("name", "params", "count"),
    [
        ("upcoming-deadlines", {"from": "2027-03-19"}, 1),
        ("upcoming-deadlines", {"from": "2027-03-20"}, 0),
        ("by-topic", {"topic": "ink FLOW"}, 1),
        ("by-topic", {"topic": 'ink" "flow'}, 0),
    ],
)
def test_parameters_are_bound_as_terms(client, name, params, count):
    assert len(client.get(f"/queries/{name}.json", params=params).json()) == count


@pytest.mark.parametrize(
    ("method", "path", "status", "said"),
    [
        ("GET", "by-topic", 400, "needs ?topic="),
        ("GET", "by-topic?topic=", 400, "needs ?topic="),
        ("GET", "by-topic?topic=a&topic=b", 400, "more than once"),
        ("GET", "by-topic?topic=%E7", 400, "UTF-8"),
        ("GET", "events?topic=a", 400, "no parameter 'topic'"),
        ("GET", "upcoming-deadlines.csv?from=soon", 400, "type date"),
        ("GET", "event", 404, "by-country"),
        ("GET", "events.xls", 404, ".csv"),
        ("POST", "events", 405, "read-only"),
    ],
)
def test_a_refusal_gives_its_reason(client, method, path, status, said):
    response = client.request(method, f"/queries/{path}")
    assert (response.status_code, said in response.text) == (status, True), response.text
