"""A draft becomes a `Page`: its lines get their offsets, headings, links and spans."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from urllib.parse import urljoin

from ontoextract.common.text import Span
from ontoextract.page.draft import LAYOUT_RANK, PLAIN, Draft, DraftCell, Line
from ontoextract.page.model import Block, Cell, Link, Page, Region, Role

_BARE_URL = re.compile(r"(?:https?://|www\.)[^\s<>\"“”|]+")
_ABSOLUTE = ("http://", "https://", "mailto:")
_OUTSIDE_SECTIONS = (Role.TITLE, Role.HEADER, Role.MARKUP)


def assemble(draft: Draft) -> Page:
    lines = draft.lines + draft.markup
    text = "\n".join(line.text for line in lines)
    blocks = tuple(_blocks(lines))
    bold, struck, links = _spans(text, lines, blocks)
    visible_end = blocks[len(draft.lines) - 1].end if draft.lines else 0
    base = draft.base or draft.url
    links = [Link(link.start, link.end, resolve_url(link.target, base)) for link in links]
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
        html=draft.html,
        faults=tuple(draft.faults),
    )


def resolve_url(target: str, base: str | None) -> str:
    try:
        return urljoin(base, target) if base and not target.startswith(_ABSOLUTE) else target
    except ValueError:
        return target


def _blocks(lines: list[Line]) -> Iterator[Block]:
    placed: dict[DraftCell, Span] = {}
    start = 0
    for line, heading in zip(lines, _headings(lines), strict=True):
        end = start + len(line.text)
        yield Block(
            start=start,
            end=end,
            role=line.role,
            group=line.group,
            level=line.level,
            heading=heading,
            region=line.region,
            emphasised=line.emphasised,
            continues=line.continues,
            ancestors=line.ancestors,
            cells=_cells(line, start, placed) if line.cells else (),
            name=line.name,
        )
        start = end + 1


def _cells(line: Line, start: int, placed: dict[DraftCell, Span]) -> tuple[Cell, ...]:
    placed.update((cell, Span(start + cell.start, start + cell.end)) for cell in line.cells)
    return tuple(
        Cell(start + cell.start, start + cell.end, cell.column, placed.get(cell.header) if cell.header else None)
        for cell in line.cells
    )


def _headings(lines: list[Line]) -> Iterator[int | None]:
    """The heading that each line stands under. Those of a menu or a footer do not reach outside it."""
    open_headings: dict[Region, list[int]] = {region: [] for region in Region}
    for index, line in enumerate(lines):
        chain = open_headings[line.region]
        if index and lines[index - 1].region is not line.region and line.region is not Region.MAIN:
            chain.clear()
        if line.role is Role.HEADING and line.continues and line.level < LAYOUT_RANK and chain:
            yield chain[-2] if len(chain) > 1 else None  # the heading's first line goes on standing for it
            continue
        while line.role is Role.HEADING and chain and lines[chain[-1]].level >= line.level:
            chain.pop()
        yield chain[-1] if chain and line.role not in _OUTSIDE_SECTIONS else None
        if line.role is Role.HEADING:
            chain.append(index)


def _spans(text: str, lines: list[Line], blocks: tuple[Block, ...]) -> tuple[list[Span], list[Span], list[Link]]:
    bold: list[Span] = []
    struck: list[Span] = []
    links: list[Link] = []
    for line, block in zip(lines, blocks, strict=True):
        for start, end, look in line.content.runs():
            if look == PLAIN or not (visible := line.text[start:end].strip()):
                continue
            start = block.start + line.text.index(visible[0], start)
            end = start + len(visible)
            if look.bold:
                bold.append(Span(bold.pop().start if bold and _adjoins(text, bold[-1], start) else start, end))
            if look.struck:
                struck.append(Span(struck.pop().start if struck and _adjoins(text, struck[-1], start) else start, end))
            if look.link:
                same = links and links[-1].target == look.link and _adjoins(text, links[-1], start)
                links.append(Link(links.pop().start if same else start, end, look.link))
    return bold, struck, links


def _adjoins(text: str, span: Span, start: int) -> bool:
    return span.end == start or (span.end + 1 == start and text[span.end] == " ")


def _bare_links(text: str, marked: list[Link]) -> Iterator[Link]:
    ends = [link.end for link in marked]
    for found in _BARE_URL.finditer(text):
        address = found[0].rstrip(".,;:!?'’*]}")
        if address.count(")") > address.count("("):
            address = address[: address.rindex(")")].rstrip(".,;")
        start, end = found.start(), found.start() + len(address)
        following = bisect_right(ends, start)
        if "." in address and (following == len(marked) or marked[following].start >= end):
            yield Link(start, end, address if address.startswith("http") else f"http://{address}")
