"""Run text through the whole pipeline, up to the JSON that `extract` prints."""

from datetime import UTC, datetime

from ontoextract.claims.claims import make_claims
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import load_domain
from ontoextract.extraction.stages import extract_page
from ontoextract.page.page_reader import read_page
from ontoextract.sources.document import Document, MediaType


def document(text):
    media_type = MediaType.HTML if text.lstrip().startswith("<") else MediaType.TEXT
    return Document("test", text.encode(), media_type, datetime(2027, 1, 1, tzinfo=UTC))


def extracted(text, domain="science"):
    compiled, source = load_domain(domain), document(text)
    page = read_page(source)
    extraction = extract_page(page, compiled)
    return as_json(source, extraction, make_claims(source, page, extraction, compiled), compiled)


def record(text, domain="science"):
    return extracted(text, domain)["records"][0]


def call(body, banner="<p>7–10 September 2027, Bergen, Norway</p>"):
    return (
        "<title>TIDE 2027: Call for Papers</title><h1>9th Conference on Tidal Data Engineering (TIDE 2027)</h1>"
        f"{banner}<h2>Call for papers</h2>{body}"
    )
