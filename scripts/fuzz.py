"""Fuzz the date grammar or the page model with atheris. Any exception, or a broken invariant of the model, is a bug.

pip install atheris; python scripts/fuzz.py dates|pages CORPUS_FOLDER -max_total_time=300
"""

import sys
from contextlib import suppress
from datetime import UTC, date, datetime
from itertools import pairwise

import atheris

with atheris.instrument_imports(include=["ontoextract.page", "ontoextract.recognizers.dates", "ontoextract.sources"]):
    from ontoextract.domain.domain import load_domain
    from ontoextract.errors import SourceError
    from ontoextract.page.model import Page
    from ontoextract.page.page_reader import read_page
    from ontoextract.recognizers.dates import find_dates, find_times
    from ontoextract.recognizers.scene import Scene
    from ontoextract.sources.document import Document, MediaType

LEXICON = load_domain().extraction.lexicon
FORMATS = (MediaType.HTML, MediaType.TEXT, MediaType.MARKDOWN, MediaType.MAIL)


def page_of(content: bytes, media_type: MediaType) -> Page:
    return read_page(Document("fuzz", content, media_type, datetime(2027, 1, 1, tzinfo=UTC)))


def dates(content: bytes) -> None:
    page = page_of(content, MediaType.TEXT)
    scene = Scene(page, LEXICON, ("en", "pt", "es", "fr", "de"))
    for datum in (*find_dates(scene, {}), *find_times(scene, {})):
        assert 0 <= datum.start < datum.end <= len(page.text)
        if datum.unanchored:
            for side in ("before", "after", "around"):
                datum.unanchored.anchored(date(2028, 2, 29), side)


def pages(content: bytes) -> None:
    for media_type in FORMATS:
        with suppress(SourceError):
            page = page_of(content, media_type)
            page.text.encode()
            assert all(one.end < other.start for one, other in pairwise(page.blocks))
            for span in (*page.blocks, *page.links, *page.struck, *page.bold):
                assert 0 <= span.start <= span.end <= len(page.text)


if __name__ == "__main__":
    target = {"dates": dates, "pages": pages}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
