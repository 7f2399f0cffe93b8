"""Where each element of an HTML page stands in the page's text."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.page.characters import clean
from ontoextract.page.html.flow import UNSEEN_TAGS
from ontoextract.page.html.styles import Styles, Trait
from ontoextract.page.html.tree import Element, parse_html
from ontoextract.page.model import Page, Role

_TOKEN = re.compile(r"\w+|\S")
_TOKENS_TO_RESUME = 4
_FARTHEST_JUMP = 2000


class ElementSpans:
    """Lays the tree's words along the text, in order, so that two elements that say the same are told apart."""

    def __init__(self, page: Page) -> None:
        self.root = parse_html(page.html)
        self._spans: dict[Element, Span] = {}
        shown = [block for block in page.blocks if block.role not in (Role.TITLE, Role.HEADER, Role.MARKUP)]
        offsets = [at for block in shown for at in range(block.start, block.end) if not page.text[at].isspace()]
        text = "".join(page.text[at] for at in offsets)
        # The reader shows hidden text where a page has next to no other.
        tokens = list(_tokens(self.root, Styles(self.root)))
        if sum(len(token) for token, _ in tokens) * 2 < len(text):
            tokens = list(_tokens(self.root, None))
        for element, start, end in _aligned(tokens, text):
            self._note(element, Span(offsets[start], offsets[end - 1] + 1))
        for element in reversed(list(self.root.iter())):
            if element in self._spans and (parent := element.getparent()) is not None:
                self._note(parent, self._spans[element])

    def span_of(self, element: Element) -> Span | None:
        """None for one that shows no text."""
        return self._spans.get(element)

    def around(self, span: Span) -> Element:
        """The innermost element that holds all of the span."""
        element = self.root
        while inner := [child for child in element if child in self._spans and self._spans[child].contains(span)]:
            element = inner[0]
        return element

    def _note(self, element: Element, span: Span) -> None:
        known = self._spans.get(element, span)
        self._spans[element] = Span(min(known.start, span.start), max(known.end, span.end))


def _tokens(root: Element, styles: Styles | None) -> Iterator[tuple[str, Element]]:
    waiting: list[tuple[str | Element, Element]] = [(root, root)]
    while waiting:
        item, owner = waiting.pop()
        if isinstance(item, str):
            yield from ((token, owner) for token in _TOKEN.findall(clean(item)))
        elif _is_shown(item, styles):
            for child in reversed(item):
                waiting += [(child.tail or "", item), (child, item)]
            waiting.append((item.text or "", item))


def _is_shown(element: Element, styles: Styles | None) -> bool:
    tag = element.tag
    return (
        isinstance(tag, str) and tag not in UNSEEN_TAGS and not (styles and Trait.HIDDEN in styles.traits(element, tag))
    )


def _aligned(tokens: list[tuple[str, Element]], text: str) -> Iterator[tuple[Element, int, int]]:
    """The reader drops some tokens, such as bullets, and repeats others, such as a cell that spans rows."""
    position = 0
    for index, (token, element) in enumerate(tokens):
        if not text.startswith(token, position):
            ahead = [token for token, _ in tokens[index : index + _TOKENS_TO_RESUME]]
            is_dropped = len(token) < _TOKENS_TO_RESUME and any(text.startswith(it, position) for it in ahead[1:])
            found = -1 if is_dropped else text.find("".join(ahead), position, position + _FARTHEST_JUMP)
            if found < 0:
                continue
            position = found
        yield element, position, position + len(token)
        position += len(token)
