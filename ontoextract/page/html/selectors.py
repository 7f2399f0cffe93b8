"""Run the CSS and XPath selectors that a domain gives."""

from lxml import etree

from ontoextract.page.html.tree import Element

_EXSLT = {"re": "http://exslt.org/regular-expressions", "set": "http://exslt.org/sets"}


def select(element: Element, css: str | None, xpath: str | None) -> list[object]:
    """Return the elements, strings or numbers that a selector picks, as parsel would. Raise ValueError on bad XPath."""
    query = xpath or ""
    if css or "has-class" in query:
        # parsel is slow to import, and plain XPath needs neither its `::text` and `::attr()` nor its `has-class()`.
        from parsel import Selector

        selector = Selector(root=element, type="html")
        return [selected.root for selected in (selector.css(css) if css else selector.xpath(query))]
    try:
        found = element.xpath(query, namespaces=_EXSLT, smart_strings=False)
    except etree.XPathError as error:
        raise ValueError(f"XPath error: {error} in {query}") from None
    return list(found) if isinstance(found, list) else [found]
