"""Real servers, on loopback."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import pytest
from support.quill_site import Keeper, save_site

CLIENT = httpx.Client(timeout=60)  # Making one takes longer than a request.
VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
xa_persistent_file = virtuoso.pxa
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 4
[SPARQL]
ResultSetMaxRows = {rows}
"""


@dataclass
class Server:
    url: str
    graph_store: str
    environment: dict = field(default_factory=dict)

    def ask(self, **form):
        auth = httpx.DigestAuth(*self.environment.values()) if self.environment else None
        answer = CLIENT.post(self.url, data=form, auth=auth, headers={"Accept": "application/sparql-results+json"})
        assert answer.is_success, answer.text
        return answer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(program, arguments, folder, url):
    path = shutil.which(program, path=Path(sys.executable).parent) or shutil.which(program)
    if not path:
        pytest.skip(f"{program} is not installed")
    log = folder / "output"
    with log.open("w") as out, subprocess.Popen([path, *arguments], cwd=folder, stdout=out, stderr=out) as process:
        try:
            deadline = time.monotonic() + 120
            while not answers(url):
                assert process.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            yield
        finally:
            process.kill()


def answers(url):
    with suppress(httpx.TransportError):
        return CLIENT.get(url, params={"query": "ASK {}"}).is_success


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    host = f"127.0.0.1:{free_port()}"
    arguments = ["serve", "--location", "data", "--bind", host]
    with running("oxigraph", arguments, tmp_path_factory.mktemp("oxigraph"), f"http://{host}/sparql"):
        yield Server(f"http://{host}/sparql", f"http://{host}/store")


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    """It cuts every answer at 100 rows. A new database has the account dba, with that password."""
    folder, port = tmp_path_factory.mktemp("virtuoso"), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port, rows=100))
    root, account = (
        f"http://127.0.0.1:{port}",
        {"ONTOEXTRACT_PUBLISH_USER": "dba", "ONTOEXTRACT_PUBLISH_PASSWORD": "dba"},
    )
    with running("virtuoso-t", ["+foreground", "+configfile", "virtuoso.ini"], folder, f"{root}/sparql"):
        yield Server(f"{root}/sparql-auth", f"{root}/sparql-graph-crud-auth", account)


@pytest.fixture(scope="session")
def ingested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ingested")
    Keeper(folder / "store")("ingest", save_site(folder / "site"))
    return folder


@pytest.fixture
def site(ingested):
    """The pages that the store holds."""
    return save_site(ingested / "site")


@pytest.fixture
def keeper(ingested, tmp_path):
    return Keeper(shutil.copytree(ingested / "store", tmp_path / "store"))
