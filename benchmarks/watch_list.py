"""Serve labelled sites on loopback, watch them as one list, score the result, and check that a second run is quiet.

python benchmarks/watch_list.py FOLDER [SITE...]   # holds corpus/trackers and tools/score_sites.py; SITE is such as 04

Each site gets a port of 127.0.0.1. Every address in its files is rewritten to one of these ports, and the process
refuses any other look-up or connection. The list gives each series its acronym and its sites' addresses, and under
`pages` the menus that only a script would load, since the corpus has no scripts.
"""

import json
import mimetypes
import re
import sys
import tempfile
import threading
import time
from collections import defaultdict
from contextlib import ExitStack
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import import_module
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from typer.testing import CliRunner

from ontoextract import Store
from ontoextract.cli import app

LOOPBACK = "127.0.0.1"
ABSOLUTE = re.compile(rb"""(?:https?:|(?<=["'(=]))//([\w.-]+\.[a-z]{2,})(?::\d+)?""", re.IGNORECASE)
FLOORS = {"sites_right": 100, "calendar_recall": 97.3, "calendar_precision": 99.7}


class SiteServer(ThreadingHTTPServer):
    """Serves a folder under the path that it had on the web. Without a folder, it has no page at all."""

    def __init__(self, folder: Path | None = None, original: str = "", elsewhere: str = "") -> None:
        super().__init__((LOOPBACK, 0), SiteHandler)
        self.origin = f"http://{LOOPBACK}:{self.server_port}"
        self.host = (urlsplit(original).hostname or "").removeprefix("www.")
        self.elsewhere = elsewhere
        self.url = self.origin + urlsplit(urljoin(original, ".")).path
        self.statuses: list[int] = []
        files = [file for file in folder.rglob("*") if file.is_file()] if folder else []
        self.files = {urlsplit(self.url).path + file.relative_to(folder or "").as_posix(): file for file in files}
        threading.Thread(target=self.serve_forever, args=(0.5,), daemon=True).start()

    def rewrite(self, address: re.Match[bytes]) -> bytes:
        host = address[1].decode().lower()
        return (self.origin if host.removeprefix("www.") == self.host else f"{self.elsewhere}/{host}").encode()


class SiteHandler(BaseHTTPRequestHandler):
    server: SiteServer

    def do_GET(self) -> None:
        """Answer as GitHub Pages does, from which the sites come."""
        path, files = unquote(urlsplit(self.path).path), self.server.files
        file = files.get(path) or files.get(f"{path}index.html") or files.get(f"{path}.html")
        if not file:
            self.answer(*((301, {"Location": f"{self.path}/"}) if f"{path}/index.html" in files else (404, {})))
            return
        body = ABSOLUTE.sub(self.server.rewrite, file.read_bytes())
        headers = {"ETag": f'"{sha256(body).hexdigest()}"', "Content-Type": mimetypes.guess_type(file)[0] or ""}
        if self.headers["If-None-Match"] == headers["ETag"]:
            self.answer(304, headers)
        else:
            self.answer(200, headers, body)

    def answer(self, status: int, headers: dict[str, str], body: bytes = b"") -> None:
        self.server.statuses.append(status)
        self.send_response(status)
        for name, value in {**headers, "Content-Length": str(len(body))}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


def allow_only(ports: set[int]) -> None:
    """Make this process and its forks refuse every host and port but the servers'."""

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "socket.getaddrinfo" and arguments[0] not in (LOOPBACK, LOOPBACK.encode()):
            raise SystemExit(f"refused to look up {arguments[0]}")
        is_connection = event == "socket.connect" and isinstance(arguments[1], tuple)
        if is_connection and (arguments[1][0] != LOOPBACK or arguments[1][1] not in ports):
            raise SystemExit(f"refused to connect to {arguments[1]}")

    sys.addaudithook(check)


def write_list(path: Path, sites: list[tuple[dict[str, Any], SiteServer]]) -> None:
    """Write one entry for each series. Its latest edition is its `url`, and the others are among its `pages`."""
    urls = defaultdict(list)
    for label, server in sorted(sites, key=lambda site: site[0].get("startDate") or ["9"], reverse=True):
        urls[label["acronym"][0]] += [server.url, *(server.url + menu for menu in label.get("includes", ()))]
    series = [{"acronym": acronym, "url": url, "pages": pages} for acronym, (url, *pages) in urls.items()]
    path.write_text(json.dumps({"series": series}, indent=2), encoding="utf-8")


def records_by_origin(store: Store) -> dict[str, list[dict[str, Any]]]:
    """Return the records that each server's pages are sources of."""
    query = """SELECT DISTINCT ?event ?url { ?event a sci:ScientificEvent ; prov:wasDerivedFrom ?claim .
               GRAPH ?source { ?source web:describes ?claim ; schema:url ?url } }"""
    pairs = {(urljoin(row["url"], "/").rstrip("/"), row["event"]) for row in store.query(query)}
    records, by_origin = {record["id"]: record for record in store.records()}, defaultdict(list)
    for origin, event in sorted(pairs):
        by_origin[origin].append(records[event])
    return by_origin


def main(shared: Path, only: list[str]) -> int:
    sys.path.insert(0, str(shared / "tools"))
    scorer, corpus = import_module("score_sites"), shared / "corpus" / "trackers"
    labels = scorer.json_lines((corpus / "labels.jsonl").read_text(encoding="utf-8"))
    with ExitStack() as stack:
        folder, elsewhere = Path(stack.enter_context(tempfile.TemporaryDirectory())), SiteServer()
        sites = [
            (label, SiteServer(corpus / label["file"], scorer.address(label), elsewhere.origin))
            for label in labels
            if not only or label["file"].rpartition("-")[2] in only
        ]
        servers = [elsewhere, *(server for _, server in sites)]
        allow_only({server.server_port for server in servers})
        write_list(folder / "watch.yml", sites)
        store, start = Store(folder / "store"), time.perf_counter()
        first = store.watch(folder / "watch.yml", delay=0, page_timeout=None)
        print(f"first run: {time.perf_counter() - start:.0f} s, {dict(first.crawl.outcomes)}")

        scores, records = scorer.Scores(), records_by_origin(store)
        for label, server in sites:
            scores.add_site(label, records[server.origin])
        figures = scores.figures()
        print(*scores.misses, ", ".join(f"{name} {value}" for name, value in figures.items()), sep="\n", flush=True)

        for server in servers:
            server.statuses.clear()
        start = time.perf_counter()
        arguments = ["watch", str(folder / "watch.yml"), "--delay", "0", "--store", str(store.folder)]
        second = CliRunner().invoke(app, arguments, catch_exceptions=False)
        statuses = [status for server in servers for status in server.statuses]
        print(f"second run: {time.perf_counter() - start:.0f} s, {len(statuses)} requests, ", end="")
        print(f"{statuses.count(200)} downloads, status {second.exit_code}, output {second.output!r}")
    is_quiet = not (second.output or second.exit_code or 200 in statuses)
    is_right = not figures["ghosts"] and all(figures[name] >= floor for name, floor in FLOORS.items())
    return 0 if is_quiet and is_right else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), sys.argv[2:]) if len(sys.argv) > 1 else __doc__)
