"""Write an induced site wrapper as readable Turtle."""

import json
import re
from urllib.parse import urlsplit

from ontoextract.authoring.induction import element_paths
from ontoextract.common.text import words
from ontoextract.domain.extractors.declarations import Wrapper
from ontoextract.domain.extractors.site_wrappers import Locator, Selection
from ontoextract.errors import OntoextractError
from ontoextract.page.html.tree import Element
from ontoextract.page.model import Page
from ontoextract.rdf.turtle import Triples


def write_wrapper(
    page: Page, root: Element, triples: Triples, wrapper: Wrapper, records: str, selections: list[Selection]
) -> str:
    lines = [f"    ex:refines {triples.short(wrapper.iri)} ;", *_page_condition(page, root, bool(records))]
    indent = " " * (12 if records else 8)
    selects = ",\n".join(f"{indent}[ {_selection_text(selection, triples)} ]" for selection in selections)
    if records:
        lines += ["    ex:records [", f"        ex:css {_string(records)} ;", "        ex:selects", f"{selects} ] ."]
    else:
        lines += ["    ex:selects", f"{selects} ."]
    body = "\n".join(lines)
    used = {prefix: iri for prefix, iri in triples.prefixes.items() if re.search(rf"\s{re.escape(prefix)}:\w", body)}
    prefixes = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in sorted(used.items()))
    source = re.sub(r"^\w+://(www\.)?", "", page.url or "") or page[page.blocks[0]]
    name = "-".join(word for word in words(source)[:8] if word.isascii()) or "site"
    count = len(element_paths.selected(root, records)) if records else 0
    remark = f"# On the page that it was induced from, ex:records selects {count} elements.\n" if count else ""
    return f"{prefixes}\n{remark}<urn:site:{name}> a ex:SiteWrapper ;\n{body}\n"


def _page_condition(page: Page, root: Element, is_list: bool) -> list[str]:
    """Return the lines that say which pages fit: a list by its address, a record by its folder, else by the title."""
    if url := page.url:
        parts = urlsplit(url)
        path = parts.path.rstrip("/")
        end = f"{escape_pattern(path)}/?([?#]|$)" if is_list else f"{escape_pattern(path.rpartition('/')[0])}(/|$)"
        host = escape_pattern(parts.netloc.rpartition("@")[2].removeprefix("www."))
        pattern = rf"^https?://(www\.)?{host}{end}"
        return [f"    ex:addressMatches {_string(pattern)} ;"]
    for tag in ("title", "h1", "h2", "h3"):
        for element in root.iter(tag):
            if text := element_paths.text_of(element):
                xpath = f"//{tag}[normalize-space()={element_paths.xpath_literal(text)}]"
                return [
                    "    # The page has no known address. For more of its site, use ex:addressMatches instead.",
                    f"    ex:landmark [ ex:xpath {_string(xpath)} ] ;",
                ]
    raise OntoextractError("the page has no address, title or heading by which a wrapper could recognise it")


def _selection_text(selection: Selection, triples: Triples) -> str:
    assert selection.role
    field, extractors = selection.role.field, selection.role.extractors
    role = field.iri if extractors == field.extractors else extractors[0].iri
    first, *others = map(_locator_text, selection.locators)
    parts = [f"ex:readsAs {triples.short(role)}", first]
    if selection.verbatim is not None:
        parts.append(f"ex:verbatim {json.dumps(selection.verbatim)}")
    parts += [f"ex:otherwise [ {other} ]" for other in others]
    return " ; ".join(filter(None, parts))


def _locator_text(locator: Locator) -> str:
    properties = [("css", locator.css), ("xpath", locator.xpath), *(("column", column) for column in locator.columns)]
    properties.append(("pattern", locator.pattern.pattern if locator.pattern else ""))
    return " ; ".join(f"ex:{name} {_string(text)}" for name, text in properties if text)


def _string(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def escape_pattern(text: str) -> str:
    return re.escape(text).replace("\\ ", " ").replace("\\-", "-")
