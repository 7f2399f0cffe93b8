"""The cost of one more page where the merge has most to do, in a store of SIZE pages against one of a tenth as many.

python benchmarks/corners.py [SIZE [CASE...]]   # the cases are namesakes, crowd, spellings and site

namesakes: events of one acronym and year. crowd: calls for one event. spellings: events with ten new organisations
each. site: the linked pages of one event's site. The figures are CPU time without start-up, snapshot included.
"""

import gc
import random
import sys
import tempfile
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path

from measuring import cpu_seconds, report
from scale import CITIES, word

from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.domain.domain import load_domain
from ontoextract.errors import SourceError
from ontoextract.services import pipeline
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.writer import open_writer

ROUNDS = 3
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


CASES = {"namesakes": namesake, "crowd": call_of_crowd, "spellings": call_with_spellings, "site": page_of_site}


def file_name(number: int) -> str:
    return f"{name(number).lower()}.html" if number else "index.html"


def ingest(page: Callable[[int], str], numbers: range, folder: Path) -> None:
    """Write the pages with these numbers, and add them to the folder's store."""
    files = [folder / "pages" / file_name(number) for number in numbers]
    files[0].parent.mkdir(parents=True, exist_ok=True)
    for number, file in zip(numbers, files, strict=True):
        file.write_text(page(number), encoding="utf-8")
    with open_writer(folder / "store") as writer:
        for result in pipeline.ingest(read_sources(list(map(str, files))), load_domain(), writer):
            if isinstance(result, SourceError):
                raise result


def measure(case: str, size: int) -> float:
    """Report the cost of a store of this size, and return that of one more page."""
    with tempfile.TemporaryDirectory() as folder:

        def cost(numbers: range) -> float:
            return cpu_seconds(lambda: ingest(CASES[case], numbers, Path(folder)))

        whole = cost(range(size))
        one_more = min(cost(range(number, number + 1)) for number in range(size, size + ROUNDS))
    report(f"{case}: one more page after {size}", f"{one_more:.2f} s", f"all {size} took {whole:.1f} s")
    return one_more


def main(size: int, cases: list[str]) -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    with tempfile.TemporaryDirectory() as folder:
        ingest(call_with_spellings, range(1), Path(folder))  # Loads the domain and the gazetteer.
    for case in cases:
        few, many = (measure(case, count) for count in (max(size // 10, 1), size))
        report(f"{case}: the many against the few", f"{many / few:.2f} ×")


if __name__ == "__main__":
    if not CASES.keys() >= set(sys.argv[2:]):
        sys.exit(__doc__)
    main(int(sys.argv[1]) if sys.argv[1:] else 200, sys.argv[2:] or list(CASES))
