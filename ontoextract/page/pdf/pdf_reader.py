"""Open a PDF within the limits, and return its text in reading order."""

import logging
import re
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice

from pdfminer.ascii85 import ascii85decode
from pdfminer.pdfdocument import PDFDocument, PDFEncryptionError
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import LITERALS_ASCII85_DECODE, LITERALS_FLATE_DECODE, PDFStream
from pdfminer.psparser import literal_name

from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.page.draft import StyledText
from ontoextract.page.pdf.cells import join_wrapped_cells
from ontoextract.page.pdf.fragments import find_fragments
from ontoextract.page.pdf.glyphs import UNKNOWN, Drawing, draw_pages
from ontoextract.page.pdf.paragraphs import write_columns
from ontoextract.page.pdf.reading_order import Column, find_columns
from ontoextract.page.size_limits import check_limit
from ontoextract.sources.document import Document

MAX_PAGES = 200
MAX_STREAM_BYTES = 64 * 2**20
_PAGE_NUMBER = re.compile(r"[-– ]*(\d+)(?: ?/ ?\d+)?[-– ]*")

logging.getLogger("pdfminer").addHandler(logging.NullHandler())  # otherwise it reports each repair on standard error


def pdf_text(document: Document) -> StyledText:
    """Return the text of all pages. Raise `SourceError` if the PDF is encrypted, damaged, too long or a scan."""
    drawings = enumerate(_drawings(document), start=1)
    content = write_columns([column for number, drawing in drawings for column in _page_columns(drawing, number)])
    if not content.text.strip():
        raise SourceError(document.source, "the PDF holds no text: a scan needs OCR first")
    if content.text.count(UNKNOWN) > sum(map(str.isalnum, content.text)):
        raise SourceError(document.source, "the PDF's fonts do not say which letters they draw: it needs OCR first")
    return content


def _drawings(document: Document) -> Iterator[Drawing]:
    try:
        pdf = _BoundedDocument(PDFParser(BytesIO(document.content.lstrip())))
        pages = list(islice(PDFPage.create_pages(pdf), MAX_PAGES + 1))
        if len(pages) > MAX_PAGES:
            raise SourceError(document.source, f"the PDF has more than {MAX_PAGES} pages")
        if not pages:
            raise SourceError(document.source, "the PDF is damaged: it has no pages")
        yield from draw_pages(pages)
    except (SourceError, PageTooLargeError):
        raise
    except PDFEncryptionError as error:
        raise SourceError(document.source, "the PDF is encrypted") from error
    except Exception as error:  # pdfminer raises errors of every kind for damaged files
        raise SourceError(document.source, f"the PDF is damaged: {' '.join(str(error).split())[:200]}") from error


def _page_columns(drawing: Drawing, number: int) -> Iterator[Column]:
    """Yield the columns without the page's number: first those of the main direction of writing, then rotated ones."""
    sizes = Counter(glyph.size for glyphs in drawing.glyphs.values() for glyph in glyphs)
    for angle in sorted(drawing.glyphs, key=lambda angle: (angle != 0, -len(drawing.glyphs[angle]))):
        fragments = find_fragments(drawing, angle, body_size=sizes.most_common(1)[0][0])
        for outermost in fragments[:1] + fragments[1:][-1:]:
            if (digits := _PAGE_NUMBER.fullmatch(outermost.text)) and digits[1] == str(number):
                fragments.remove(outermost)
        yield from find_columns(join_wrapped_cells(fragments))


class _BoundedDocument(PDFDocument):
    """Refuses a stream that inflates beyond the limit, since pdfminer sets none. Images are never inflated."""

    def getobj(self, objid: int) -> object:
        is_new = objid not in self._cached_objs
        found = super().getobj(objid)
        if is_new and isinstance(found, PDFStream) and literal_name(found.get("Subtype")) != "Image":
            with suppress(zlib.error, ValueError):
                _check_inflated_size(found)
        return found


def _check_inflated_size(stream: PDFStream) -> None:
    data = stream.rawdata or b""
    if stream.decipher and stream.objid is not None:
        data = stream.decipher(stream.objid, stream.genno or 0, data, stream.attrs)
    for name, _ in stream.get_filters():
        if name in LITERALS_ASCII85_DECODE:
            data = ascii85decode(data)
        elif name in LITERALS_FLATE_DECODE:
            data = zlib.decompressobj().decompress(data, MAX_STREAM_BYTES + 1)
            check_limit(len(data), MAX_STREAM_BYTES, "bytes in a stream of the PDF")
