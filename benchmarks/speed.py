"""Extraction and ingest on a folder of pages, against trafilatura on the same pages in the same run.

python benchmarks/speed.py FOLDER
"""

import gc
import sys
import tempfile
from pathlib import Path

import trafilatura
from measuring import cpu_seconds, disk_bytes, report, run

from ontoextract.claims.outputs import as_claims
from ontoextract.cli import COLLECTION_THRESHOLDS
from ontoextract.domain.domain import load_domain
from ontoextract.errors import SourceError
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import WEB
from ontoextract.services import pipeline, reading
from ontoextract.sources.document import Document
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.db.claims_codec import decode_claims
from ontoextract.store.writer import open_writer

ROUNDS = 3


def main(folder: str) -> None:
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    documents = [item for item in read_sources([folder]) if isinstance(item, Document)]
    domain = load_domain()

    def ingest(store: Path) -> None:
        decode_claims.cache_clear()  # It would remember the last round's pages.
        with open_writer(store) as writer:
            results = list(pipeline.ingest(read_sources([folder]), domain, writer))
        assert not all(isinstance(result, SourceError) for result in results)

    outcomes = zip(documents, reading.extract(documents, domain, as_claims), strict=True)
    read = [(document, claims) for document, claims in outcomes if not isinstance(claims, SourceError)]
    read.sort(key=lambda pair: pair[1].kind == WEB.Auxiliary)  # Ingest stores these last too.

    def write(store: Path) -> None:
        decode_claims.cache_clear()
        with open_writer(store) as writer:
            writer.remember_domain(domain)
            for document, claims in read:
                writer.store_page(document, claims, domain)
                writer.write_snapshot_if_due()

    def one_round() -> list[float]:
        with tempfile.TemporaryDirectory() as store, tempfile.TemporaryDirectory() as other:
            return [
                cpu_seconds(lambda: [trafilatura.extract(document.content) for document in documents]),
                cpu_seconds(lambda: [extract_page(read_page(document), domain).kind for document in documents]),
                cpu_seconds(lambda: ingest(Path(store))),
                cpu_seconds(lambda: ingest(Path(store))),
                cpu_seconds(lambda: write(Path(other))),
                disk_bytes(Path(store)),
            ]

    # The minimum of a few rounds leaves out start-up, and most of what else the machine is doing.
    peer, extract, first, again, writing, disk = (
        min(costs) / len(documents) for costs in zip(*(one_round() for _ in range(ROUNDS)), strict=True)
    )
    report(f"trafilatura.extract, on {len(documents)} pages", "1.0 ×", f"{1000 * peer:.1f} ms of CPU a page")
    report("extract, before SHACL", f"{extract / peer:.1f} ×", f"{1000 * extract:.1f} ms")
    report("ingest, with SHACL and the store", f"{first / peer:.1f} ×", f"{1000 * first:.1f} ms")
    share = f"{1000 * writing:.1f} ms, {writing / first:.0%} of ingest"
    report("of that, the one writer with its snapshots", f"{writing / peer:.1f} ×", share)
    report("disk for a page, ledger and graph", f"{disk / 1000:.0f} kB")
    report("ingest again, against the first", f"{again / first:.1%}", f"{1000 * again:.2f} ms")

    def wall_seconds(*arguments: object) -> float:
        return min(run(*arguments).wall_seconds for _ in range(ROUNDS))

    one_page = wall_seconds("extract", documents[0].source)
    one, two = (wall_seconds("extract", folder, "--format", "jsonl", "--workers", count) for count in (1, 2))
    without_start = f"{(one - one_page) / max(two - one_page, 0.001):.2f} ×"
    report("two workers against one, wall time", f"{one / two:.2f} ×", f"{without_start} without start-up")
    report("--help", f"{wall_seconds('--help'):.2f} s")


if __name__ == "__main__":
    main(sys.argv[1]) if len(sys.argv) == 2 else sys.exit(__doc__)
