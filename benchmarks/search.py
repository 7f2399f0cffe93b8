"""Time ranked searches of 100,000 sentences in a running server, and fail where 1 in 20 takes 100 ms or more.

python benchmarks/search.py FOLDER   # holds corpus/passages

The English set's sentences are too few, so each of the 100,000 joins the halves of two of them. The phrases are the
set's questions. The first time that one is asked its passages are tagged; the second time their tags are at hand.
"""

import json
import random
import re
import subprocess
import sys
import tempfile
import time
from html import escape
from pathlib import Path
from statistics import median, quantiles

import httpx
from parsel import Selector

PAGES, PARAGRAPHS, SENTENCES = 500, 50, 4
BOUND_MS = 100
PRODUCT = [sys.executable, "-m", "ontoextract"]


def write_pages(corpus: Path, folder: Path) -> None:
    pages = (Selector(path.read_text(encoding="utf-8")) for path in sorted(corpus.glob("pages/en-*.html")))
    texts = (paragraph.xpath("string()").get("") for page in pages for paragraph in page.css("p"))
    known = [words for text in texts for part in re.split(r"[.!?]+", text) if len(words := part.split()) > 7]
    rng = random.Random(0)

    def sentence() -> str:
        first, second = rng.sample(known, 2)
        text = " ".join([*first[: len(first) // 2], *second[len(second) // 2 :]])
        return escape(f"{text[0].upper()}{text[1:]}.")

    folder.mkdir()
    for number in range(PAGES):
        paragraphs = ("<br>".join(sentence() for _ in range(SENTENCES)) for _ in range(PARAGRAPHS))
        (folder / f"{number}.html").write_text(f"<title>Page {number}</title><p>{'<p>'.join(paragraphs)}", "utf-8")


def milliseconds(client: httpx.Client, phrase: str) -> float:
    start = time.perf_counter()
    answer = client.get("passages", params={"q": phrase}).raise_for_status().json()
    if answer["notes"]:
        sys.exit(answer["notes"][0])
    return 1000 * (time.perf_counter() - start)


def main(corpus: Path, scratch: Path) -> int:
    queries = map(json.loads, (corpus / "queries.jsonl").read_text(encoding="utf-8").splitlines())
    phrases = [query["query"] for query in queries if (query["lang"], query["task"]) == ("en", "rank")]
    store = ["--store", str(scratch / "store")]
    write_pages(corpus, scratch / "pages")
    subprocess.run([*PRODUCT, "ingest", scratch / "pages", *store], check=True)
    start = time.perf_counter()
    subprocess.run([*PRODUCT, "search", "first words", *store], check=True, stdout=subprocess.DEVNULL)
    size = (scratch / "store/passages.sqlite").stat().st_size / 10**6
    print(f"indexing: {time.perf_counter() - start:.0f} s, {size:.0f} MB")
    command = [*PRODUCT, "serve", "--port", "0", "--show-saved-pages", *store]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            with httpx.Client(base_url=server.stderr.readline().split()[-1], timeout=60) as client:
                print(f"loading the tagger: {milliseconds(client, 'the first words'):.0f} ms")
                rounds = {
                    name: [milliseconds(client, phrase) for phrase in phrases] for name in ("first time", "second time")
                }
        finally:
            server.terminate()
    for name, times in rounds.items():
        print(f"{name}: median {median(times):.0f} ms, 95th percentile {quantiles(times, n=20)[-1]:.0f} ms")
    return int(any(quantiles(times, n=20)[-1] >= BOUND_MS for times in rounds.values()))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        sys.exit(main(Path(sys.argv[1]) / "corpus/passages", Path(folder)))
