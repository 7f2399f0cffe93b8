"""Ingest of many generated events against a tenth as many, their pages, and /sparql against Oxigraph's own server.

python benchmarks/scale.py [EVENTS]
"""

import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from functools import partial
from itertools import chain
from pathlib import Path

import httpx
import psutil
from measuring import COMMAND, disk_bytes, report, run

CLIENTS, MAX_LOAD_SECONDS = 32, 60
CITIES = ["Porto, Portugal", "Oslo, Norway", "Recife, Brazil", "Kyoto, Japan", "Lyon, France", "Boston, USA"]
PREFIXES = "PREFIX sci: <https://w3id.org/ontoextract/science#> PREFIX schema: <https://schema.org/> "
QUERIES = {
    "a look-up": ('SELECT ?p ?o { ?e sci:acronym "BABABEX" ; ?p ?o }', 1000),
    "a filtered list": (
        """SELECT ?name ?due { ?e schema:location/sci:countryCode "PT" ; schema:name ?name ; sci:submissionDeadline ?due
           FILTER (STR(?due) >= "2027-03-01") } ORDER BY ?due LIMIT 100""",
        20,
    ),
}


def word(number: int) -> str:
    return "".join(
        "bdfgklmnprstvz"[number // 70**place % 70 // 5] + "aeiou"[number // 70**place % 5] for place in (2, 1, 0)
    )


def write_pages(folder: Path, numbers: range) -> Path:
    """Write a call for each number. Topics, people and universities recur, as real ones do."""
    folder.mkdir()
    for number in numbers:
        rng = random.Random(number)
        short, start = f"{word(number).upper()}X", date(2027, 5, 1) + timedelta(rng.randrange(200))
        topics = "".join(f"<li>{word(rng.randrange(9000)).title()} analysis" for _ in range(8))
        people = "".join(
            f"<li>Ada {word(n).title()}, University of {word(n % 900).title()}" for n in rng.sample(range(60_000), 6)
        )
        (folder / f"{number}.html").write_text(
            f"<title>{short} 2027: Call for Papers</title>"
            f"<h1>{short} 2027: Conference on {word(number).title()} Systems</h1>"
            f"<p>{start:%d %B %Y}, {rng.choice(CITIES)}<h2>Topics</h2><ul>{topics}</ul><h2>Important dates</h2>"
            f"<p>Paper submission: {start - timedelta(100):%d %B %Y}<p>Notification: {start - timedelta(50):%d %B %Y}"
            f"<h2>Program Committee</h2><ul>{people}</ul>"
        )
    return folder


@contextmanager
def server(*command: object) -> Iterator[tuple[psutil.Process, httpx.Client]]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    arguments = [str(part).replace("PORT", str(port)) for part in command]
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        try:
            with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=600) as client:
                for _ in range(300):
                    with suppress(httpx.TransportError):
                        ask(client, "ASK {}")
                        break
                    time.sleep(0.1)
                yield psutil.Process(process.pid), client
        finally:
            for child in psutil.Process(process.pid).children():
                with suppress(psutil.NoSuchProcess):
                    child.terminate()
            process.terminate()


def ask(client: httpx.Client, query: str) -> httpx.Response:
    return client.get(
        "/sparql", params={"query": PREFIXES + query}, headers={"Accept": "application/sparql-results+json"}
    )


def cpu_per_request(process: psutil.Process, request: Callable[[], httpx.Response], count: int = 1) -> float:
    def used() -> float:
        return sum(sum(member.cpu_times()[:2]) for member in (process, *process.children(recursive=True)))

    time.sleep(2)  # A spare worker may be starting.
    before = used()
    for _ in range(count):
        assert not request().is_error
    return (used() - before) / count


def cpu_per_query(process: psutil.Process, client: httpx.Client, query: str, count: int) -> float:
    assert ask(client, query).json()["results"]["bindings"]
    return cpu_per_request(process, partial(ask, client, query), count)


def measure_pages(store: Path) -> None:
    """Report the first request for each page that shows all events, each in a new server, and a repeated one."""
    for path in ("/", "/deadlines.ics"):
        with server(*COMMAND, "serve", "--store", store, "--port", "PORT") as (process, client):
            first, again = (cpu_per_request(process, partial(client.get, path), count) for count in (1, 20))
        report(f"{path}, the first time", f"{first:.2f} s", f"and then {again:.3f} s")


def errors_during_ingest(client: httpx.Client, pages: Path, store: Path) -> tuple[int, int]:
    stop_at = time.monotonic() + MAX_LOAD_SECONDS

    def keep_asking(_: int) -> list[bool]:
        outcomes = []
        with httpx.Client(base_url=client.base_url, timeout=60) as own:
            while ingest.poll() is None and time.monotonic() < stop_at:
                outcomes.append(ask(own, QUERIES["a look-up"][0]).is_error)
                time.sleep(0.05)
        return outcomes

    with subprocess.Popen([*COMMAND, "ingest", pages, "--store", store], stderr=subprocess.DEVNULL) as ingest:
        per_client = ThreadPoolExecutor(CLIENTS).map(keep_asking, range(CLIENTS))
        outcomes = list(chain.from_iterable(per_client))
    return sum(outcomes), len(outcomes)


def main(events: int, scratch: Path) -> None:
    start_up = run("ingest", write_pages(scratch / "one", range(1)), "--store", scratch / "one-store").cpu_seconds
    costs = []
    for count in (events // 10, events):
        store = scratch / f"store-{count}"
        cost = run("ingest", write_pages(scratch / str(count), range(count)), "--store", store)
        costs.append((cost.cpu_seconds - start_up) / count)
        size = disk_bytes(store) / count / 1000
        report(
            f"ingest of {count} events",
            f"{1000 * costs[-1]:.1f} ms",
            f"peak {cost.peak_megabytes:.0f} MB, {size:.0f} kB a page",
        )
        measure_pages(store)
    report("CPU a page, the many against the few", f"{costs[1] / costs[0]:.2f} ×")
    compare_endpoints(store, events, scratch)


def compare_endpoints(store: Path, events: int, scratch: Path) -> None:
    peer, dump = Path(sys.executable).with_name("oxigraph"), scratch / "dump.nq"
    with dump.open("wb") as file:
        subprocess.run([*COMMAND, "export", "--format", "nquads", "--store", store], stdout=file, check=True)
    for verb, *more in (["load", "--file", dump], ["optimize"]):
        subprocess.run([peer, verb, "--location", scratch / "peer", *more], check=True, stderr=subprocess.DEVNULL)
    with server(peer, "serve-read-only", "--location", scratch / "peer", "--bind", "127.0.0.1:PORT") as theirs:
        peers = {name: cpu_per_query(*theirs, *query) for name, query in QUERIES.items()}
    with server(*COMMAND, "serve", "--store", store, "--port", "PORT") as (process, client):
        for name, query in QUERIES.items():
            ours = cpu_per_query(process, client, *query)
            report(
                f"/sparql, {name}",
                f"{ours / peers[name]:.2f} ×",
                f"{1000 * ours:.2f} ms against {1000 * peers[name]:.2f}",
            )
        errors, asked = errors_during_ingest(client, write_pages(scratch / "more", range(events, events + 600)), store)
        report(f"errors with {CLIENTS} clients during an ingest", str(errors), f"in {asked} queries")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(int(sys.argv[1]) if sys.argv[1:] else 20_000, Path(folder))
