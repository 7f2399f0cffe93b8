"""Extract the text of a PDF, with its layout kept as spaces."""

import logging
from io import BytesIO

from pypdf import PageObject, PdfReader
from pypdf.errors import DependencyError, FileNotDecryptedError

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document

MAX_PAGES = 200

logging.getLogger("pypdf").addHandler(logging.NullHandler())  # otherwise it reports each repair on standard error


def pdf_text(document: Document) -> str:
    """Return the text of all pages. Raise `SourceError` if the PDF is encrypted, damaged, too long or a scan."""
    try:
        pages = PdfReader(BytesIO(document.content)).pages
        texts = [_page_text(page) for page in pages] if len(pages) <= MAX_PAGES else None
    except (FileNotDecryptedError, DependencyError) as error:
        raise SourceError(document.source, "the PDF is encrypted") from error
    except Exception as error:  # pypdf raises errors of every kind for damaged files
        raise SourceError(document.source, f"the PDF is damaged: {' '.join(str(error).split())}") from error
    if texts is None:
        raise SourceError(document.source, f"the PDF has more than {MAX_PAGES} pages")
    if not any(text.strip() for text in texts):
        raise SourceError(document.source, "the PDF holds no text: a scan needs OCR first")
    return "\n\n".join(texts)


def _page_text(page: PageObject) -> str:
    if "/Contents" not in page:
        return ""
    laid_out = page.extract_text(extraction_mode="layout")
    return laid_out if laid_out.strip() else page.extract_text()
