"""The cost of one more page where the merge has most to do, in a large store against one of a tenth as many pages.

python benchmarks/corners.py [CASE[=PAGES]...]

namesakes: events of one acronym and year. copies: pages that repeat one call. crowd: calls for one event, each with a
topic of its own. spellings: events with ten new organisations each. site: the linked pages of one event's site.
The figures are CPU time with the snapshot: of the whole `ingest` command, and of its work without start-up.
"""

import gc
import random
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from measuring import cpu_seconds, report, run
from scale import CITIES, word

from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.domain.domain import load_domain
from ontoextract.errors import SourceError
from ontoextract.services import pipeline
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.db.claims_codec import decode_claims
from ontoextract.store.writer import open_writer

ROUNDS = 5
START = date(2027, 6, 14)


def call(acronym: str, subject: str, start: date = START, city: str = CITIES[0], body: str = "") -> str:
    return (
        f"<title>{acronym} {start.year}: Call for Papers</title>"
        f"<h1>{acronym} {start.year}: Conference on {subject}</h1>"
        f"<p>{start:%d %B %Y}, {city}<h2>Important dates</h2><p>Paper submission: {start - timedelta(100):%d %B %Y}"
        f"<p>Notification: {start - timedelta(50):%d %B %Y}{body}"
    )


def name(number: int) -> str:
    return word(number * 7919 % 70**3).title()


def committee(numbers: range) -> str:
    people = "".join(f"<li>Ada {name(number)}, {name(number + 100_000)}ia University" for number in numbers)
    return f"<h2>Program Committee</h2><ul>{people}</ul>"


def namesake(number: int) -> str:
    rng = random.Random(number)
    subject = f"{name(2 * number)} {name(2 * number + 1)}"
    return call("QUILL", subject, START + timedelta(rng.randrange(180)), rng.choice(CITIES))


def copy_of_call(number: int) -> str:
    topics = "".join(f"<li>{name(other)} analysis" for other in range(8))
    body = f"<h2>Topics</h2><ul>{topics}</ul>{committee(range(6))}<footer>Posted as number {number}</footer>"
    return call("QUILL", "Quill Systems", body=body)


def call_of_crowd(number: int) -> str:
    return call("QUILL", "Quill Systems", body=f"<h2>Topics</h2><ul><li>Ink flow<li>{name(number)} analysis</ul>")


def call_with_spellings(number: int) -> str:
    people = committee(range(10 * number, 10 * number + 10))
    return call(f"{name(number).upper()}X", f"{name(number)} Systems", body=people)


def page_of_site(number: int) -> str:
    menu = "<nav>" + "".join(f'<a href="{file_name(other)}">{name(other)}</a> ' for other in range(8)) + "</nav>"
    if not number:
        return call("QUILL", "Quill Systems", body=menu)
    return f"<title>Committee - QUILL 2027</title>{menu}{committee(range(3 * number, 3 * number + 3))}"


class Case(NamedTuple):
    page: Callable[[int], str]
    size: int


CASES = {
    "namesakes": Case(namesake, 1500),
    "copies": Case(copy_of_call, 500),
    "crowd": Case(call_of_crowd, 500),
    "spellings": Case(call_with_spellings, 200),
    "site": Case(page_of_site, 200),
}


def file_name(number: int) -> str:
    return f"{name(number).lower()}.html" if number else "index.html"


def write_pages(case: str, numbers: range, folder: Path) -> list[Path]:
    files = [folder / "pages" / file_name(number) for number in numbers]
    files[0].parent.mkdir(parents=True, exist_ok=True)
    for number, file in zip(numbers, files, strict=True):
        file.write_text(CASES[case].page(number), encoding="utf-8")
    return files


def ingest(files: list[Path], store: Path) -> None:
    """Add the files to a store, in this process."""
    with open_writer(store) as writer:
        for result in pipeline.ingest(read_sources(list(map(str, files))), load_domain(), writer):
            if isinstance(result, SourceError):
                raise result


def measure(case: str, sizes: list[int], folder: Path) -> None:
    """Report the cost of one more page in a small store and in a large one."""
    further, building = {}, {}
    for size in sizes:
        files = write_pages(case, range(size + 2 * ROUNDS), folder / str(size))
        building[size] = cpu_seconds(partial(ingest, files[:size], folder / f"{size}.store"))
        further[size] = iter(files[size:])

    commands, works = defaultdict(list), defaultdict(list)
    # The stores take turns, so that whatever else the machine does slows both alike.
    for _, size in product(range(ROUNDS), sizes):
        store = folder / f"{size}.store"
        commands[size].append(run("ingest", next(further[size]), "--store", store).cpu_seconds)
        decode_claims.cache_clear()  # A command starts with none of the pages loaded.
        works[size].append(cpu_seconds(partial(ingest, [next(further[size])], store)))
    for size in sizes:
        detail = f"{min(works[size]):.2f} s without start-up; all {size} took {building[size]:.1f} s"
        report(f"{case}: one more page after {size}", f"{min(commands[size]):.2f} s", detail)
    command, work = (min(costs[sizes[1]]) / min(costs[sizes[0]]) for costs in (commands, works))
    report(f"{case}: the many against the few", f"{command:.2f} ×", f"{work:.2f} × without start-up")


def main(sizes: dict[str, int]) -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with tempfile.TemporaryDirectory() as folder:
        # This loads the domain and the gazetteer.
        ingest(write_pages("spellings", range(1), Path(folder)), Path(folder, "store"))
    for case, size in sizes.items():
        with tempfile.TemporaryDirectory() as folder:
            measure(case, [size // 10, size], Path(folder))


if __name__ == "__main__":
    wanted = [argument.partition("=") for argument in sys.argv[1:] or CASES]
    if not all(case in CASES and (pages.isdecimal() or not equals) for case, equals, pages in wanted):
        sys.exit(__doc__)
    main({case: max(int(pages or CASES[case].size), 10) for case, _, pages in wanted})
