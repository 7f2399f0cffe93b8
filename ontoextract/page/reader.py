"""A document of any format, read into a `Page`."""

from ontoextract.errors import SourceError
from ontoextract.page.assembly import assemble
from ontoextract.page.draft import Draft
from ontoextract.page.html import read_html
from ontoextract.page.mail import parse_mail, read_text
from ontoextract.page.model import Page
from ontoextract.page.outline import outline
from ontoextract.sources.decoding import declared_in_markup, decode
from ontoextract.sources.document import Document, MediaType


def read_page(document: Document) -> Page:
    """Raises SourceError for a document that cannot be read."""
    draft = Draft(url=document.url)
    content = document.content
    match document.media_type:
        case MediaType.HTML:
            read_html(decode(content, document.charset, declared_in_markup(content)), draft)
        case MediaType.TEXT:
            read_text(decode(content, document.charset), draft)
        case MediaType.MAIL:
            _read_mail(document, draft)
        case MediaType.MARKDOWN:
            from ontoextract.page.markdown import read_markdown  # slow to import

            read_markdown(decode(content, document.charset), draft)
        case MediaType.PDF:
            from ontoextract.page.pdf import pdf_text  # slow to import

            read_text(pdf_text(document), draft)
    outline(draft.lines, draft.numbers)
    return assemble(draft)


def _read_mail(document: Document, draft: Draft) -> None:
    try:
        parts = list(parse_mail(document.content, draft))
    except RecursionError:
        raise SourceError(document.source, "the mail's parts are nested too deeply") from None
    for text, is_html in parts:
        (read_html if is_html else read_text)(text, draft)
