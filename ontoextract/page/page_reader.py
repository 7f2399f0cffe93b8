"""A document of any format, read into a `Page`."""

from dataclasses import replace

from ontoextract.common.decoding import decode
from ontoextract.errors import ExcessError, SourceError
from ontoextract.page.assembly import assemble
from ontoextract.page.draft import Draft
from ontoextract.page.html.html_reader import read_html
from ontoextract.page.implicit_structure import outline
from ontoextract.page.model import Page
from ontoextract.page.size_limits import MOST_CHARACTERS, MOST_COLUMNS, MOST_LINES, check_limit
from ontoextract.page.text.mail import Attachment, parse_mail, read_text
from ontoextract.sources.document import Document, MediaType


def read_page(document: Document) -> Page:
    """Raises SourceError for a document that cannot be read."""
    try:
        return _read(document)
    except ExcessError as error:
        raise SourceError(document.source, str(error)) from None


def _read(document: Document) -> Page:
    draft = Draft(url=document.url)
    content = document.content
    match document.media_type:
        case MediaType.HTML:
            read_html(decode(content), draft)
        case MediaType.TEXT:
            read_text(decode(content), draft)
        case MediaType.MAIL:
            _read_mail(document, draft)
        case MediaType.MARKDOWN:
            from ontoextract.page.markdown import read_markdown  # slow to import

            read_markdown(decode(content), draft)
        case MediaType.PDF:
            from ontoextract.page.text.pdf import pdf_text  # slow to import

            read_text(pdf_text(document), draft)
    check_limit(len(draft.lines), MOST_LINES, "lines")
    check_limit(sum(len(line.text) for line in draft.lines), MOST_CHARACTERS, "characters of text")
    check_limit(max((len(line.cells) for line in draft.lines), default=0), MOST_COLUMNS, "columns in a table")
    outline(draft.lines, draft.numbers)
    return replace(assemble(draft), hints=document.hints)


def _read_mail(document: Document, draft: Draft) -> None:
    try:
        parts = list(parse_mail(document.content, draft))
    except RecursionError:
        raise SourceError(document.source, "the mail's parts are nested too deeply") from None
    for part in parts:
        if isinstance(part, Attachment):
            _read_attachment(part, document, draft)
        else:
            text, is_html = part
            (read_html if is_html else read_text)(text, draft)


def _read_attachment(attachment: Attachment, mail: Document, draft: Draft) -> None:
    """One that cannot be read does not cost the rest of the mail."""
    from ontoextract.page.text.pdf import pdf_text  # slow to import

    try:
        read_text(pdf_text(replace(mail, content=attachment.content, media_type=MediaType.PDF)), draft)
    except SourceError as error:
        draft.faults.append(f"the attachment {attachment.name} was not read: {error.cause}")
