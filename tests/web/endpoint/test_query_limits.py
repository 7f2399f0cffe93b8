from concurrent.futures import ThreadPoolExecutor, as_completed

import httpx
import pytest
from support.readings import put, quill
from support.running import serving

from ontoextract.store.writer import open_writer

DIRECT = {"content-type": "application/sparql-query"}


def product(size):
    """A pattern with 10 ** size rows."""
    return " ".join(f"VALUES ?v{n} {{ 0 1 2 3 4 5 6 7 8 9 }}" for n in range(size))


ENDLESS = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { " + " ".join(f"?s{n} ?p{n} ?o{n} ." for n in range(8)) + " } }"
HUGE_SORT = f"SELECT * {{ {product(9)} BIND (CONCAT(STRUUID(), '{'x' * 20_000}') AS ?key) }} ORDER BY ?key"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder) as writer:
        put(writer, "home", quill())
    return folder


@pytest.fixture(scope="module")
def small(store):
    """One worker with no queue, and so much time that no other limit can be mistaken for it."""
    sizes = "--max-memory-mb", "400", "--max-query-kb", "30", "--max-result-mb", "1"
    with serving(store, "--workers", "1", "--max-queue", "0", "--timeout", "600", *sizes) as url:
        yield url


def ask(url, query, timeout=60):
    return httpx.post(url, content=query, headers=DIRECT, timeout=timeout, trust_env=False)


def answers(url):
    return ask(url, "ASK { [] sci:acronym 'QUILL' }").json()["boolean"]


@pytest.mark.parametrize(
    ("query", "status", "said"),
    [
        pytest.param("ASK " + "{" * 5000 + "}" * 5000, 422, "nested too deeply", id="braces"),
        pytest.param(HUGE_SORT, 422, "more than 400 MB of memory", id="sort"),
        pytest.param(f"SELECT * {{ {product(5)} }}", 422, "larger than 1 MB", id="rows"),
        pytest.param(f"CONSTRUCT {{ [] <a:p> ?v0 }} {{ {product(5)} }}", 422, "larger than 1 MB", id="triples"),
        pytest.param("ASK {}".ljust(30_001), 413, "larger than 30 kB", id="query"),
    ],
)
def test_what_costs_too_much_is_refused_and_the_next_query_is_answered(small, query, status, said):
    response = ask(small, query)
    assert (response.status_code, said in response.text) == (status, True), response.text
    assert answers(small)


def test_what_is_within_the_limits_comes_whole(small):
    assert len(ask(small, f"SELECT * {{ {product(3)} }}".ljust(30_000)).json()["results"]["bindings"]) == 1000


def test_an_answer_larger_than_a_pipe_holds_comes_whole(store):
    with serving(store) as url:
        for _ in range(5):
            response = ask(url, f"SELECT * {{ {product(4)} }}")
            assert response.status_code == 200, response.text
            assert len(response.json()["results"]["bindings"]) == 10_000


def test_a_long_address_is_refused(small):
    response = httpx.get(small, params={"query": "ASK {}".ljust(30_001)}, trust_env=False, timeout=60)
    assert (response.status_code, response.text) == (414, "the query is larger than 30 kB\n")


def test_an_endless_query_is_stopped(store):
    with serving(store, "--timeout", "1") as url:
        response = ask(url, ENDLESS)
        assert (response.status_code, response.text) == (503, "the query was stopped after 1 seconds\n")
        assert answers(url)


def test_a_full_queue_refuses_and_clients_that_leave_free_their_places(store):
    with serving(store, "--workers", "1", "--max-queue", "1", "--timeout", "600") as url:
        with ThreadPoolExecutor() as pool:
            refused, *gave_up = as_completed([pool.submit(ask, url, ENDLESS, timeout=3) for _ in range(3)])
        assert (refused.result().status_code, refused.result().headers["retry-after"]) == (503, "5")
        assert "queue of 1 is full" in refused.result().text
        assert [type(future.exception()) for future in gave_up] == [httpx.ReadTimeout] * 2
        assert answers(url)  # The only worker would be taken for ten minutes.


def test_many_clients_each_get_their_own_answer(store):
    with serving(store, "--workers", "2") as url, httpx.Client(trust_env=False, timeout=60) as client:

        def echo(number):
            query = f"SELECT ({number} AS ?n) {{}}"
            return int(client.get(url, params={"query": query}, headers={"accept": "text/csv"}).text.split()[1])

        with ThreadPoolExecutor(32) as pool:
            assert list(pool.map(echo, range(200))) == list(range(200))


def test_no_query_waits_longer_than_it_may_run(store):
    with serving(store, "--workers", "1", "--timeout", "1") as url, ThreadPoolExecutor(4) as pool:
        refusals = {(response.status_code, response.text) for response in pool.map(ask, [url] * 4, [ENDLESS] * 4)}
    assert (503, "the server is busy: no worker became free in 1 seconds\n") in refusals
