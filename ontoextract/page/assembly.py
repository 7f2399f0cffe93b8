"""Turn a draft into a `Page`: compute the offsets, sections, links and styled spans of its lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from urllib.parse import urljoin

from ontoextract.common.link_wrappers import unwrap_link
from ontoextract.common.text import Span
from ontoextract.page.draft import PLAIN, DraftCell, DraftLine, PageDraft
from ontoextract.page.model import IMPLICIT_HEADING_LEVEL, Block, Cell, Link, MessageStart, Page, Region, Role

_BARE_URL = re.compile(r"(?:https?://|www\.)[^\s<>\"“”|]+")
_ABSOLUTE_PREFIXES = ("http://", "https://", "mailto:")
_ROLES_WITHOUT_SECTION = (Role.TITLE, Role.HEADER, Role.MARKUP)


def assemble(draft: PageDraft) -> Page:
    lines = draft.lines + draft.markup
    text = "\n".join(line.text for line in lines)
    blocks = tuple(_place_blocks(lines))
    bold, struck, links = _styled_spans(text, lines, blocks)
    visible_end = blocks[len(draft.lines) - 1].end if draft.lines else 0
    base = draft.base or draft.url
    links = [Link(link.start, link.end, unwrap_link(resolve_url(link.target, base))) for link in links]
    starts = {index: day for index, day in draft.messages if index < len(draft.lines)}
    return Page(
        text=text,
        blocks=blocks,
        links=tuple(sorted([*links, *_bare_links(text[:visible_end], links)], key=lambda link: link.start)),
        struck=tuple(struck),
        bold=tuple(bold),
        url=draft.url,
        language=draft.language,
        written=draft.written,
        is_mail=draft.is_mail,
        needs_script=draft.needs_script,
        script_slots=draft.script_slots,
        is_rendered=draft.is_rendered,
        html=draft.html,
        style_sheets=draft.style_sheets,
        hints=draft.hints,
        faults=tuple(draft.faults),
        messages=tuple(MessageStart(blocks[index].start, day) for index, day in starts.items()),
    )


def resolve_url(target: str, base: str | None) -> str:
    """Resolve a link against a base URL. Return it unchanged if there is no base or it is malformed."""
    try:
        return urljoin(base, target) if base and not target.startswith(_ABSOLUTE_PREFIXES) else target
    except ValueError:
        return target


def _place_blocks(lines: list[DraftLine]) -> Iterator[Block]:
    placed: dict[DraftCell, Span] = {}
    start = 0
    for line, heading in zip(lines, _heading_indexes(lines), strict=True):
        end = start + len(line.text)
        cells = _place_cells(line, start, placed) if line.cells else ()
        styles = line.content.styles
        is_quoted = line.bullet.startswith(">") or (bool(styles) and styles[0].quoted)
        layout = line.role, line.group, line.level, heading, line.region, line.emphasised, line.continues
        yield Block(start, end, *layout, line.ancestors, cells, line.name, is_quoted, line.heads_post)
        start = end + 1


def _place_cells(line: DraftLine, start: int, placed: dict[DraftCell, Span]) -> tuple[Cell, ...]:
    """Return the line's cells at their page offsets, and record those in `placed` for the rows below."""
    placed.update((cell, Span(start + cell.start, start + cell.end)) for cell in line.cells)
    return tuple(
        Cell(start + cell.start, start + cell.end, cell.column, placed.get(cell.header) if cell.header else None)
        for cell in line.cells
    )


def _heading_indexes(lines: list[DraftLine]) -> Iterator[int | None]:
    """Yield the index of each line's heading. A heading in a menu or footer applies only there."""
    open_headings: dict[Region, list[int]] = {region: [] for region in Region}
    for index, line in enumerate(lines):
        chain = open_headings[line.region]
        if index and lines[index - 1].region is not line.region and line.region is not Region.MAIN:
            chain.clear()
        if line.role is Role.HEADING and line.continues and line.level < IMPLICIT_HEADING_LEVEL and chain:
            yield chain[-2] if len(chain) > 1 else None  # a heading of several lines is known by its first
            continue
        while line.role is Role.HEADING and chain and lines[chain[-1]].level >= line.level:
            chain.pop()
        yield chain[-1] if chain and line.role not in _ROLES_WITHOUT_SECTION else None
        if line.role is Role.HEADING:
            chain.append(index)


def _styled_spans(
    text: str, lines: list[DraftLine], blocks: tuple[Block, ...]
) -> tuple[list[Span], list[Span], list[Link]]:
    """Return the bold spans, the struck-out spans and the links, with adjacent runs merged."""
    bold: list[Span] = []
    struck: list[Span] = []
    links: list[Link] = []
    for line, block in zip(lines, blocks, strict=True):
        for start, end, style in line.content.runs():
            if style == PLAIN or not (visible := line.text[start:end].strip()):
                continue
            start = block.start + line.text.index(visible[0], start)
            end = start + len(visible)
            if style.bold:
                _append_merged(text, bold, start, end)
            if style.struck:
                _append_merged(text, struck, start, end)
            if style.link:
                if links and links[-1].target == style.link and _adjoins(text, links[-1], start):
                    start = links.pop().start
                links.append(Link(start, end, style.link))
    return bold, struck, links


def _append_merged(text: str, spans: list[Span], start: int, end: int) -> None:
    if spans and _adjoins(text, spans[-1], start):
        start = spans.pop().start
    spans.append(Span(start, end))


def _adjoins(text: str, span: Span, start: int) -> bool:
    return span.end == start or (span.end + 1 == start and text[span.end] == " ")


def _bare_links(text: str, marked: list[Link]) -> Iterator[Link]:
    """Yield the URLs that are written out in the text and overlap none of the marked-up links."""
    ends = [link.end for link in marked]
    for match in _BARE_URL.finditer(text):
        url = match[0].rstrip(".,;:!?'’*]}")
        if url.count(")") > url.count("("):
            url = url[: url.rindex(")")].rstrip(".,;")
        start, end = match.start(), match.start() + len(url)
        following = bisect_right(ends, start)
        if "." in url and (following == len(marked) or marked[following].start >= end):
            yield Link(start, end, unwrap_link(url) if url.startswith("http") else f"http://{url}")
