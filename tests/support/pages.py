"""Short ways to read a page and to look at it."""

from datetime import UTC, datetime
from textwrap import dedent

from ontoextract.page.model import Role
from ontoextract.page.page_reader import read_page
from ontoextract.sources.document import Document, MediaType


def read(content, media_type=MediaType.HTML, **fields):
    content = content.encode() if isinstance(content, str) else content
    return read_page(Document("sample", content, media_type, datetime(2027, 1, 1, tzinfo=UTC), **fields))


def read_plain(text, media_type=MediaType.TEXT):
    return read(dedent(text), media_type)


def lines(page, role=None):
    return [page[block] for block in page.blocks if role in (None, block.role)]


def items(page):
    return [(block.level, page[block]) for block in page.blocks if block.role is Role.ITEM]


def named(page, role):
    return [(block.name, page[block]) for block in page.blocks if block.role is role]


def texts(page, spans):
    return [page[span] for span in spans]
