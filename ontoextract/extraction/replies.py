"""Find what the writer of a reply says, apart from the mail that it quotes."""

import re

from ontoextract.domain.extractors.concepts import Lexicon
from ontoextract.extraction.forwarding import quotation_openers
from ontoextract.page.model import Block, Page, Role

_REPLY_SUBJECT = re.compile(r"(?:\[[^\]]*\] ?)*re ?:")
_STATEMENT = re.compile(r"[.!]$|[.!] [A-Z]|\w: .*\d|(?: [a-z]+){3}")
"""Unlike a greeting or a line of a signature."""


def reply_blocks(page: Page, lexicon: Lexicon) -> frozenset[Block]:
    """Return the statements that a mail adds to one that it quotes, above, below or between the quoted lines."""
    if not page.is_mail:
        return frozenset()
    openers = {page.index_at(opener.start) for opener in quotation_openers(page, lexicon)}
    is_reply = page.blocks[0].role is Role.TITLE and _REPLY_SUBJECT.match(page.folded)
    if not openers and not (is_reply and any(block.quoted for block in page.blocks)):
        return frozenset()
    own = []
    for index, block in enumerate(page.blocks):
        if index in openers:
            if not any(following.quoted for following in page.blocks[index : index + 3]):
                break  # The quotation has no marks, so it runs to the end.
        elif not block.quoted and block.role not in (Role.TITLE, Role.HEADER, Role.MARKUP):
            own.append(block)
    return frozenset(
        block for block in own if not page[block].endswith("?") and (block.cells or _STATEMENT.search(page[block]))
    )
