from datetime import UTC, datetime

import pytest

from ontoextract.domain.domain import load_domain
from ontoextract.errors import SourceError
from ontoextract.services.reading import process_document
from ontoextract.sources.document import Document, MediaType

EXCESSES = {
    "tags": lambda: "<p>" + "<br>" * 500_001,
    "levels of nesting": lambda: "".join(f"<x{number}>" for number in range(3000)) + "deep",
    "columns": lambda: "<table>" + ("<tr>" + "<td>1" * 501) * 2,
    "characters": lambda: "word " * 400_001,
    "lines": lambda: "<p>a" * 50_001,
    "candidates": lambda: "<h1>INK 2027: Workshop on Ink</h1><p>" + "AB CD, " * 10_001,
}


@pytest.mark.parametrize("what", EXCESSES)
def test_a_page_past_a_limit_is_refused_by_name(what):
    text = EXCESSES[what]()
    document = Document("big", text.encode(), MediaType.HTML if "<" in text else MediaType.TEXT, datetime.now(UTC))
    with pytest.raises(SourceError, match=rf"big: too large: over [\d,]+ {what}"):
        process_document(document, load_domain())
