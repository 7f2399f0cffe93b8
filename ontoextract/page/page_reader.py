"""Read a document of any format into a `Page`."""

from dataclasses import replace

from ontoextract.common.decoding import decode
from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.page.assembly import assemble
from ontoextract.page.draft import PageDraft
from ontoextract.page.html.html_reader import read_html
from ontoextract.page.html.mhtml import unpack_mhtml
from ontoextract.page.implicit_structure import infer_structure
from ontoextract.page.model import Page
from ontoextract.page.size_limits import MAX_CHARACTERS, MAX_COLUMNS, MAX_LINES, check_limit
from ontoextract.page.text.mail import (
    Attachment,
    EnclosedMail,
    TextPart,
    parse_mail,
    read_styled_text,
    read_text,
    start_message,
)
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.format_detection import detect_media_type


def read_page(document: Document) -> Page:
    """Return the document's page. Raise `SourceError` if it cannot be read or exceeds a size limit."""
    try:
        return _read(document)
    except PageTooLargeError as error:
        raise SourceError(document.source, str(error)) from None


def _read(document: Document) -> Page:
    draft = PageDraft(
        url=document.url, style_sheets=document.style_sheets, hints=document.hints, is_rendered=document.is_rendered
    )
    _read_content(document, draft)
    check_limit(len(draft.lines), MAX_LINES, "lines")
    check_limit(sum(len(line.text) for line in draft.lines), MAX_CHARACTERS, "characters of text")
    check_limit(max((len(line.cells) for line in draft.lines), default=0), MAX_COLUMNS, "columns in a table")
    infer_structure(draft.lines, draft.ids)
    return assemble(draft)


def _read_content(document: Document, draft: PageDraft) -> None:
    content = document.content
    match document.media_type:
        case MediaType.HTML:
            read_html(decode(content), draft)
        case MediaType.TEXT:
            read_text(decode(content), draft)
        case MediaType.MAIL if saved := unpack_mhtml(content):
            draft.style_sheets = saved.style_sheets
            read_html(saved.html, draft, saved.url)
        case MediaType.MAIL:
            _read_mail(document, draft)
        case MediaType.MARKDOWN:
            from ontoextract.page.markdown import read_markdown  # slow to import

            read_markdown(decode(content), draft)
        case MediaType.PDF:
            from ontoextract.page.pdf.pdf_reader import pdf_text

            read_styled_text(pdf_text(document), draft)
        case MediaType.DOCX:
            from ontoextract.page.docx import read_docx  # slow to import

            read_docx(document, draft)


def _read_mail(document: Document, draft: PageDraft) -> None:
    try:
        parts = list(parse_mail(document.content, draft))
    except RecursionError:
        raise SourceError(document.source, "the mail's parts are nested too deeply") from None
    for part in parts:
        match part:
            case Attachment():
                _read_attachment(part, document, draft)
            case EnclosedMail(headers):
                start_message(headers, draft)
            case TextPart(text, is_html=True):
                read_html(text, draft)
            case TextPart(text):
                read_text(text, draft)


def _read_attachment(attachment: Attachment, mail: Document, draft: PageDraft) -> None:
    """Add an attached PDF or Word document. If it cannot be read, record a fault and keep the rest of the mail."""
    try:
        media_type = detect_media_type(mail.source, attachment.content, MediaType.PDF if attachment.is_pdf else None)
        _read_content(replace(mail, content=attachment.content, media_type=media_type), draft)
    except (SourceError, PageTooLargeError) as error:
        cause = error.cause if isinstance(error, SourceError) else error
        draft.faults.append(f"the attachment {attachment.name} was not read: {cause}")
