"""Keep a footnote's mark from becoming part of the number or date before it."""

import re

from ontoextract.page.html.tree import Element, text_of

_MARK = re.compile(r"[(\[]?(\d{1,2}(?:, ?\d{1,2})*|[a-d])[)\]]?")
_NUMBER_OR_DATE = re.compile(r"\d(?:[a-z]{2})? ?\Z|\d\S{0,2} (?:\w\w )?[^\W\d][a-zß-ÿ]{2,}\.?\Z")
_RAISED_STYLE = re.compile(r"vertical-align\s*:\s*(?:super|top|text-top)")
_WORD_FOLLOWS = re.compile(r"\s*[^\W\d]")
_SUPERSCRIPTS = str.maketrans("0123456789abcd,", "⁰¹²³⁴⁵⁶⁷⁸⁹ᵃᵇᶜᵈ˒", " ")


def is_raised(element: Element, tag: str) -> bool:
    """Return whether the element is set above the line, or links to a place on its own page as a note's mark does."""
    if tag == "sup" or (tag == "a" and element.get("href", "").startswith("#")):
        return True
    return tag == "span" and _RAISED_STYLE.search(element.get("style", "")) is not None


def footnote_mark(element: Element, before: str) -> str | None:
    """Return a raised element's text in superscript characters, if it is a mark after a number or a date."""
    if not (mark := _MARK.fullmatch(text_of(element).strip())) or not _NUMBER_OR_DATE.search(before):
        return None
    is_ordinal_ending = mark[0] == "a" and _WORD_FOLLOWS.match(element.tail or "")
    is_plain_link = element.tag == "a" and before.endswith(" ") and element.find("sup") is None
    return None if is_ordinal_ending or is_plain_link else mark[1].translate(_SUPERSCRIPTS)
