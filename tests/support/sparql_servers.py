"""Start Oxigraph's server and Virtuoso on loopback addresses."""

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
