"""Map the elements of an HTML page to spans of the page's text."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.page.characters import clean_text
from ontoextract.page.html.line_builder import INVISIBLE_TAGS
from ontoextract.page.html.styles import StyleFlag, StyleResolver
from ontoextract.page.html.tree import Element, parse_html
from ontoextract.page.model import Page, Role

_TOKEN = re.compile(r"\w+|\S")
_TOKENS_TO_RESUME = 4
_MAX_JUMP_CHARACTERS = 2000


class ElementSpans:
    """The span of each element of a page.

    The tokens of the tree are aligned with the text in order, so two elements with the same text get different spans.
    """

    def __init__(self, page: Page) -> None:
        self.root = parse_html(page.html)
        self._spans: dict[Element, Span] = {}
        shown = [block for block in page.blocks if block.role not in (Role.TITLE, Role.HEADER, Role.MARKUP)]
        offsets = [
            offset for block in shown for offset in range(block.start, block.end) if not page.text[offset].isspace()
        ]
        text = "".join(page.text[offset] for offset in offsets)
        # `read_html` includes hidden text if the page has almost no other.
        tokens = list(_tokens(self.root, StyleResolver(self.root, page.style_sheets)))
        if sum(len(token) for token, _ in tokens) * 2 < len(text):
            tokens = list(_tokens(self.root, None))
        for element, start, end in _align(tokens, text):
            self._extend(element, Span(offsets[start], offsets[end - 1] + 1))
        for element in reversed(list(self.root.iter())):
            if element in self._spans and (parent := element.getparent()) is not None:
                self._extend(parent, self._spans[element])

    def span_of(self, element: Element) -> Span | None:
        """Return the element's span, or None if it shows no text."""
        return self._spans.get(element)

    def around(self, span: Span) -> Element:
        """Return the innermost element that contains the whole span."""
        element = self.root
        while inner := [child for child in element if child in self._spans and self._spans[child].contains(span)]:
            element = inner[0]
        return element

    def _extend(self, element: Element, span: Span) -> None:
        known = self._spans.get(element, span)
        self._spans[element] = Span(min(known.start, span.start), max(known.end, span.end))


def _tokens(root: Element, resolver: StyleResolver | None) -> Iterator[tuple[str, Element]]:
    """Yield each visible token with its element, in document order. Without a resolver, include hidden ones."""
    pending: list[tuple[str | Element, Element]] = [(root, root)]
    while pending:
        item, owner = pending.pop()
        if isinstance(item, str):
            yield from ((token, owner) for token in _TOKEN.findall(clean_text(item)))
        elif _is_shown(item, resolver):
            for child in reversed(item):
                pending += [(child.tail or "", item), (child, item)]
            pending.append((item.text or "", item))


def _is_shown(element: Element, resolver: StyleResolver | None) -> bool:
    tag = element.tag
    if not isinstance(tag, str) or tag in INVISIBLE_TAGS:
        return False
    return resolver is None or StyleFlag.HIDDEN not in resolver.flags(element, tag)


def _align(tokens: list[tuple[str, Element]], text: str) -> Iterator[tuple[Element, int, int]]:
    """Yield the element, start and end of each token that is found in the text.

    The text lacks some tokens, such as bullets, and repeats others, such as a cell that spans rows.
    """
    position = 0
    for index, (token, element) in enumerate(tokens):
        if not text.startswith(token, position):
            ahead = [token for token, _ in tokens[index : index + _TOKENS_TO_RESUME]]
            is_dropped = len(token) < _TOKENS_TO_RESUME and any(
                text.startswith(following, position) for following in ahead[1:]
            )
            found = -1 if is_dropped else text.find("".join(ahead), position, position + _MAX_JUMP_CHARACTERS)
            if found < 0:
                continue
            position = found
        yield element, position, position + len(token)
        position += len(token)
