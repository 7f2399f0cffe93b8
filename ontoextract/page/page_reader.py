"""Read a document of any format into a `Page`."""

from dataclasses import replace

from ontoextract.common.decoding import decode
from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.page.assembly import assemble
from ontoextract.page.draft import PageDraft
from ontoextract.page.html.html_reader import read_html
from ontoextract.page.implicit_structure import infer_structure
from ontoextract.page.model import Page
from ontoextract.page.size_limits import MAX_CHARACTERS, MAX_COLUMNS, MAX_LINES, check_limit
from ontoextract.page.text.mail import Attachment, parse_mail, read_text
from ontoextract.sources.document import Document, MediaType


def read_page(document: Document) -> Page:
    """Return the document's page. Raise `SourceError` if it cannot be read or exceeds a size limit."""
    try:
        return _read(document)
    except PageTooLargeError as error:
        raise SourceError(document.source, str(error)) from None


def _read(document: Document) -> Page:
    draft = PageDraft(url=document.url)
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
    check_limit(len(draft.lines), MAX_LINES, "lines")
    check_limit(sum(len(line.text) for line in draft.lines), MAX_CHARACTERS, "characters of text")
    check_limit(max((len(line.cells) for line in draft.lines), default=0), MAX_COLUMNS, "columns in a table")
    infer_structure(draft.lines, draft.ids)
    return replace(assemble(draft), hints=document.hints)


def _read_mail(document: Document, draft: PageDraft) -> None:
    try:
        parts = list(parse_mail(document.content, draft))
    except RecursionError:
        raise SourceError(document.source, "the mail's parts are nested too deeply") from None
    for part in parts:
        if isinstance(part, Attachment):
            _read_attachment(part, document, draft)
        else:
            text, is_html = part
            if is_html:
                read_html(text, draft)
            else:
                read_text(text, draft)


def _read_attachment(attachment: Attachment, mail: Document, draft: PageDraft) -> None:
    """Add the text of an attached PDF. If it cannot be read, record a fault and keep the rest of the mail."""
    from ontoextract.page.text.pdf import pdf_text  # slow to import

    try:
        read_text(pdf_text(replace(mail, content=attachment.content, media_type=MediaType.PDF)), draft)
    except SourceError as error:
        draft.faults.append(f"the attachment {attachment.name} was not read: {error.cause}")
