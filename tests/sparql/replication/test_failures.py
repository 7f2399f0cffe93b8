"""Oxigraph's server behind a gateway that asks for credentials, fails, or kills its client."""

import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import pytest
from support.quill_site import dates, save
from support.running import COMMAND

from ontoextract.sparql.replication import target_connection
from ontoextract.sparql.replication.sent_log import open_sent_log
from ontoextract.store.writer import open_writer


class Gateway(BaseHTTPRequestHandler):
    def do_POST(self):
        gate, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        if self.headers["Authorization"] != gate.authorization:
            return self.answer(401, b"")
        if len(body) > gate.largest:
            return self.answer(413, b"")
        answer = gate.client.post(
            gate.target, content=body, headers={name: self.headers[name] for name in ("Content-Type", "Accept")}
        )
        if body.startswith((b"INSERT", b"DELETE")):
            gate.updates.append(body)
            if len(gate.updates) >= gate.fails_from:  # The worst moment: it is done, and the client is not told.
                gate.on_failure()
                return self.answer(503, f"Cannot serve {self.headers['Authorization']}".encode())
        return self.answer(answer.status_code, answer.content)

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("WWW-Authenticate", 'Basic realm="graph"')
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def gate(oxigraph, monkeypatch):
    monkeypatch.setattr(target_connection, "RETRY_DELAYS_SECONDS", (0, 0))
    oxigraph.ask(update="CLEAR DEFAULT")
    with HTTPServer(("127.0.0.1", 0), Gateway) as gate, httpx.Client(timeout=60) as gate.client:
        gate.url, gate.target = f"http://127.0.0.1:{gate.server_port}/sparql", oxigraph.url
        gate.updates, gate.authorization, gate.on_failure = [], None, lambda: None
        gate.fails_from = gate.largest = float("inf")
        threading.Thread(target=gate.serve_forever, args=[0.01]).start()
        yield gate
        gate.shutdown()


def held(oxigraph):
    answer = httpx.get(f"{oxigraph.graph_store}?default", headers={"Accept": "application/n-triples"}, timeout=60)
    return set(answer.text.splitlines())


def test_after_a_kill_the_same_command_sends_only_the_rest(gate, oxigraph, keeper):
    arguments = ["publish", gate.url, "--batch-size", "10"]
    gate.fails_from = 3
    with subprocess.Popen([*COMMAND, *arguments, "--store", keeper.store]) as process:
        gate.on_failure = process.kill
    assert (process.returncode, len(held(oxigraph))) == (-9, 30)
    gate.fails_from = float("inf")
    assert f"added {len(keeper.triples()) - 20} triples" in keeper(*arguments).stderr
    assert held(oxigraph) == keeper.triples()
    assert max(update.count(b" .\n") for update in gate.updates) == 10


@pytest.mark.parametrize("updates", [1, 4])
def test_the_store_may_change_between_a_failure_and_the_next_run(gate, oxigraph, keeper, site, updates):
    def publish(fails_from, status):
        gate.updates, gate.fails_from = [], fails_from
        return keeper("publish", gate.url, "--batch-size", 5, status=status).stderr

    assert "HTTP 503" in publish(updates, 2)
    keeper("rebuild", "--base", "https://moved.example/")
    publish(updates, 2)
    keeper("rebuild", "--base", "http://localhost:8000/")
    keeper("ingest", save(site / "dates.html", dates("7 March"), day=2))
    publish(float("inf"), 0)
    assert held(oxigraph) == keeper.triples()


def test_a_request_that_is_too_large_is_halved(gate, oxigraph, keeper):
    gate.largest = 3000
    keeper("publish", gate.url)
    assert held(oxigraph) == keeper.triples() and len(gate.updates) > 2


@pytest.mark.parametrize(
    ("environment", "header"),
    [({"USER": "ada", "PASSWORD": "sesame"}, "Basic YWRhOnNlc2FtZQ=="), ({"TOKEN": "sesame"}, "Bearer sesame")],
)
def test_credentials_are_sent_but_neither_shown_nor_kept(gate, oxigraph, keeper, monkeypatch, environment, header):
    for name, value in environment.items():
        monkeypatch.setenv(f"ONTOEXTRACT_PUBLISH_{name}", value)
    gate.authorization, gate.fails_from, url = header, 1, f"{gate.url}?key=sesame"
    said = keeper("publish", url, status=2).stderr
    assert f"Cannot serve {header.split()[0]} ***" in said
    gate.fails_from = float("inf")
    said += keeper("publish", url).stderr + keeper("publish", url.replace("//", "//ada:sesame@"), status=2).stderr
    assert held(oxigraph) == keeper.triples()
    texts = [said.encode(), *(path.read_bytes() for path in keeper.store.rglob("*") if path.is_file())]
    assert not any(secret.encode() in text for secret in ("sesame", header.split()[1]) for text in texts)


def test_it_works_beside_a_writer_but_not_beside_itself(gate, oxigraph, keeper):
    with open_writer(keeper.store):
        keeper("publish", gate.url)
    assert held(oxigraph) == keeper.triples()
    with open_sent_log(keeper.store, gate.url, create=True):
        assert "another process" in keeper("publish", gate.url, status=2).stderr


def test_queries_may_have_an_address_of_their_own(gate, oxigraph, keeper):
    update, query = (oxigraph.url.replace("sparql", path) for path in ("update", "query"))
    assert "--query-url" in keeper("publish", update, status=2).stderr
    keeper("publish", update, "--query-url", query, "--graph-store-url", oxigraph.graph_store)
    assert held(oxigraph) == keeper.triples()
