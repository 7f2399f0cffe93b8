"""What a parsel selector picks out, as stretches of the page's text."""

import re
from collections.abc import Iterator

from parsel import Selector

from ontoextract.page.model import Page
from ontoextract.recognizers.scene import Datum


def select(page: Page, css: str | None, xpath: str | None) -> Iterator[Datum]:
    """Only text that a reader sees can be quoted, so a selected element that shows none gives nothing."""
    if not page.html:
        return
    root = Selector(text=page.html, type="html")
    position = 0
    for selected in root.css(css) if css else root.xpath(xpath or ""):
        pieces = [selected.get()] if isinstance(selected.root, str) else selected.xpath(".//text()").getall()
        pattern = re.compile(r"\s*".join(re.escape(word) for piece in pieces for word in piece.split()))
        match = pattern.search(page.text, position) or pattern.search(page.text)
        if match and match[0]:
            position = match.end()
            yield Datum(match.start(), match.end(), {"value": match[0]})
