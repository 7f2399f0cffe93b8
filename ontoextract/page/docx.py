"""Read a Word document by converting it to HTML with mammoth. Tracked changes count as accepted."""

from html import escape
from io import BytesIO
from typing import Any
from zipfile import ZipFile

import mammoth
from lxml import etree

from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.page.draft import PageDraft
from ontoextract.page.html.html_reader import read_html
from ontoextract.page.html.tree import Element
from ontoextract.page.size_limits import MAX_TAGS, check_limit
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, Document

_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name='Subtitle'] => h2:fresh
p[style-name='centred'] => center:fresh
r[style-name='large'] => big
"""
_MIN_LARGE_POINTS = 14
_OFF = ("0", "false", "off")


def read_docx(document: Document, draft: PageDraft) -> None:
    """Add a Word document to the draft. Raise `SourceError` if it is damaged."""
    try:
        parts = _xml_parts(document.content)
        body = mammoth.convert_to_html(
            _repack(parts),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda _: [],
            transform_document=mammoth.transforms.element_of_type(object, _name_direct_formatting),
        ).value
    except PageTooLargeError:
        raise
    except Exception as error:  # zipfile, lxml and mammoth raise errors of every kind for damaged files
        cause = " ".join(str(error).split())[:200]
        raise SourceError(document.source, f"the Word document is damaged: {cause}") from error
    source_html, count = draft.html, len(draft.lines)
    read_html(f"<body>{_page_headers(parts)}{body}", draft)
    draft.html = source_html  # Selectors are for markup that an author wrote.
    if len(draft.lines) == count:
        raise SourceError(document.source, "the Word document holds no text")


def _xml_parts(content: bytes) -> dict[str, Element]:
    """Parse the package's XML files, within one limit for all. The sizes that the zip file states are not trusted."""
    parts = {}
    size = tags = 0
    parser = etree.XMLParser(resolve_entities=False)
    with ZipFile(BytesIO(content)) as package:
        for name in package.namelist():
            if name.endswith((".xml", ".rels")) and not name.startswith(("customXml/", "docProps/")):
                with package.open(name) as part:
                    xml = part.read(MAX_DOCUMENT_BYTES + 1 - size)
                check_limit(size := size + len(xml), MAX_DOCUMENT_BYTES, "bytes of XML")
                check_limit(tags := tags + xml.count(b"<"), MAX_TAGS, "tags")
                parts[name] = etree.fromstring(xml, parser)
                _simplify(parts[name])
    return parts


def _simplify(root: Element) -> None:
    """Rewrite what mammoth would misread: double strikes, hidden text, and text boxes without an older fallback."""
    for strike in list(root.iter("{*}dstrike")):
        if _is_on(strike) and (properties := strike.getparent()) is not None:
            strike.tag = strike.tag.replace("dstrike", "strike")
            properties.insert(0, strike)
    for run in list(root.iter("{*}r")):
        if any(map(_is_on, run.findall("{*}rPr/{*}vanish"))):
            run.clear()
    for drawing in list(root.iter("{*}drawing")):
        if contents := [block for box in drawing.iter("{*}txbxContent") for block in box]:
            drawing.clear()
            drawing.tag = drawing.tag.replace("}drawing", "}pict")
            drawing.extend(contents)
    for alternatives in root.iter("{*}AlternateContent"):
        if alternatives.find("{*}Fallback") is None and (choice := alternatives.find("{*}Choice")) is not None:
            choice.tag = choice.tag.replace("}Choice", "}Fallback")


def _is_on(switch: Element) -> bool:
    return not any(value in _OFF for value in switch.attrib.values())


def _repack(parts: dict[str, Element]) -> BytesIO:
    packed = BytesIO()
    with ZipFile(packed, "w") as package:
        for name, root in parts.items():
            package.writestr(name, etree.tostring(root))
    return packed


def _name_direct_formatting(element: Any) -> Any:
    """Give centred paragraphs and large runs a style, since mammoth passes on only what has a name."""
    if isinstance(element, mammoth.documents.Run) and (element.font_size or 0) >= _MIN_LARGE_POINTS:
        return element.copy(style_name="large")
    is_plain = isinstance(element, mammoth.documents.Paragraph) and not element.style_id and not element.numbering
    return element.copy(style_name="centred") if is_plain and element.alignment == "center" else element


def _page_headers(parts: dict[str, Element]) -> str:
    """Return the lines of the page headers as HTML, each once. mammoth leaves them out, but they hold letterheads."""
    lines = (
        "".join(piece.text or " " for piece in paragraph.iter("{*}t", "{*}tab")).strip()
        for name, root in parts.items()
        if name.startswith("word/header")
        for paragraph in root.iter("{*}p")
        if paragraph.find(".//{*}p") is None
    )
    return "".join(f"<p>{escape(line)}</p>" for line in dict.fromkeys(lines) if any(map(str.isalpha, line)))
