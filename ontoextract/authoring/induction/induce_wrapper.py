"""Induce a site wrapper from a few example values on one page."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from ontoextract.authoring.induction import element_paths
from ontoextract.authoring.induction.example_rows import ExampleRow, find_rows
from ontoextract.authoring.induction.wrapper_turtle import escape_pattern, write_wrapper
from ontoextract.authoring.key_targets import KeyTarget, all_targets
from ontoextract.common.text import Span, words
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Facet, Wrapper
from ontoextract.domain.extractors.site_wrappers import Locator, Selection, SelectionRole
from ontoextract.errors import OntoextractError
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.site_candidates import read_pick, takes_text
from ontoextract.extraction.site_selection import Pick, Picker
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import EX
from ontoextract.sources.document import Document

_MAX_DELIMITER_LENGTH = 12


@dataclass(frozen=True)
class _ExamplePage:
    """The page that has the examples."""

    workspace: PageWorkspace
    picker: Picker
    rows: list[ExampleRow]


def induce(document: Document, examples: Sequence[tuple[str, str]], domain: Domain) -> str:
    """Return a site wrapper as Turtle.

    Each example is a record's key and its value as the page shows it. A repeated key starts another row.
    """
    page = read_page(document)
    if not examples:
        raise OntoextractError("a wrapper needs at least one example")
    if not page.html:
        raise OntoextractError(f"{document.source}: a wrapper is made of selectors, so it needs an HTML page")
    picker = Picker(page)
    rows, records = find_rows(page, picker.elements, examples)
    wrapper, targets = _wrapper_for([key for key, _ in examples], domain, many=bool(records))
    site = _ExamplePage(PageWorkspace(page, domain), picker, rows)
    # Keys that one value gives, such as a city and its country, need one selection.
    by_role = {_role(target): key for key, target in reversed(targets.items())}
    selections = [_selection(key, role, site) for role, key in reversed(by_role.items())]
    return write_wrapper(page, picker.elements.root, domain.triples, wrapper, records, selections)


def _wrapper_for(keys: list[str], domain: Domain, many: bool) -> tuple[Wrapper, dict[str, KeyTarget]]:
    known: dict[str, None] = {}
    for wrapper in sorted(domain.extraction.wrappers, key=lambda wrapper: bool(wrapper.entry_marks) != many):
        targets = {target.key: target for target in reversed(list(all_targets(domain, [wrapper], many=True)))}
        if all(key in targets for key in keys):
            return wrapper, {key: targets[key] for key in keys}
        known |= dict.fromkeys(reversed(targets))
    unknown = ", ".join(key for key in dict.fromkeys(keys) if key not in known) or "all these keys together"
    raise OntoextractError(f"no field of the domain {domain.name} gives {unknown}: the keys are {', '.join(known)}")


def _role(target: KeyTarget) -> SelectionRole:
    case, extractors = target.case, target.field.extractors
    return SelectionRole(
        target.field, tuple(extractor for extractor in extractors if not case or extractor.sets.get(case[0]) == case[1])
    )


def _selection(key: str, role: SelectionRole, site: _ExamplePage) -> Selection:
    """Return a selection with one locator for all rows if possible, or else with one for each row."""
    rows = [row for row in site.rows if key in row.values]
    if common := _best_selection(key, role, rows, site):
        return common
    own = [_best_selection(key, role, [row], site) for row in rows]
    if not (found := list(filter(None, own))) or None in own:
        value = site.workspace.page[rows[own.index(None)].values[key]]
        raise OntoextractError(f"'{value}' is on the page, but the domain's recognisers do not read it as {key}")
    return replace(found[0], locators=tuple(dict.fromkeys(selection.locators[0] for selection in found)))


def _best_selection(key: str, role: SelectionRole, rows: list[ExampleRow], site: _ExamplePage) -> Selection | None:
    locators = list(_locators(key, rows, site))
    is_text = _is_text(key, role, rows, site)
    patterns = [
        replace(locator, pattern=pattern) for locator in locators if (pattern := _delimiters(locator, key, rows, site))
    ]
    # Where text would do for the field but the examples are not text, a stray element must give nothing.
    recognised = False if takes_text(role) and not is_text else None
    options = [
        *(Selection((locator,), role, verbatim=True) for locator in locators if is_text),
        *(Selection((locator,), role, verbatim=recognised) for locator in locators),
        *(Selection((locator,), role, verbatim=is_text or recognised) for locator in patterns),
    ]
    rivals = {option: [_rivals(option, role, row, key, is_text, site) for row in rows] for option in options}
    right = [option for option in options if None not in rivals[option]]
    return min(right, key=lambda option: any(rivals[option]), default=None)


def _locators(key: str, rows: list[ExampleRow], site: _ExamplePage) -> Iterator[Locator]:
    """Yield possible locators, best first: a column's header, the innermost elements, then those around them."""
    page, values = site.workspace.page, [row.values[key] for row in rows]
    cells = [cell for value in values for cell in page.block_at(value.start).cells if cell.contains(value)]
    headers = [page[cell.header] for cell in cells if cell.header]
    if len(headers) == len(rows) and len(set(headers)) == 1:
        yield Locator(columns=(headers[0],))
    lineages = [element_paths.lineage(site.picker.elements.around(value)) for value in values]
    below = [line[line.index(row.element) :] for line, row in zip(lineages, rows, strict=True)]
    for elements in reversed(list(zip(*below, strict=False))):
        pairs = [(row.element, element) for row, element in zip(rows, elements, strict=True)]
        yield from (Locator(css, xpath) for css, xpath in element_paths.relative_selectors(pairs))


def _is_text(key: str, role: SelectionRole, rows: list[ExampleRow], site: _ExamplePage) -> bool:
    """Return whether the examples are plain text, and not dates, places, links or abbreviations."""
    page, picks = site.workspace.page, [row.values[key] for row in rows]
    read = [read_pick(Pick(pick.start, pick.end, Selection()), role, EX.SiteWrapper, site.workspace) for pick in picks]
    data = [found[0].datum for found in read if found]
    is_plain = role.field.template.statements[0][1] == Facet("value") and len(data) == len(picks)
    has_words = any(re.search(r"[^\W\d]{2}", page[pick]) and " " in page[pick] for pick in picks)
    is_unread = any(found[0].finder is None for found in read if found)
    return is_plain and (has_words or is_unread) and all(datum.text == page[datum] for datum in data)


def _rivals(
    selection: Selection, role: SelectionRole, row: ExampleRow, key: str, is_text: bool, site: _ExamplePage
) -> int | None:
    """Count the other values that the selection finds in this row. Return None if the example does not win."""
    value = row.values[key]
    picks = [Pick(span.start, span.end, selection) for span in site.picker.spans(selection, row.element)]
    found = [candidate for pick in picks for candidate in read_pick(pick, role, EX.SiteWrapper, site.workspace)]
    if not found:
        return None
    best, page = max(found, key=lambda candidate: candidate.score).datum, site.workspace.page
    wins = best.overlaps(value) and (not is_text or words(page[best]) == words(page[value]))
    return sum(not candidate.datum.overlaps(value) for candidate in found) if wins else None


def _delimiters(locator: Locator, key: str, rows: list[ExampleRow], site: _ExamplePage) -> re.Pattern[str] | None:
    """Return a pattern made of the delimiters that surround the value in every row, if there are any."""
    page, before, after, lines = site.workspace.page, [], [], set()
    for row in rows:
        value = row.values[key]
        spans = site.picker.spans(Selection((locator,)), row.element)
        if (around := next((span for span in spans if span.contains(value)), None)) is None:
            return None
        before.append(page[Span(around.start, value.start)].rpartition("\n")[2])
        lines.add(page.text.count("\n", around.start, value.start))
        after.append(page[Span(value.end, around.end)].partition("\n")[0])
    left = re.sub(r"(?s).*\d", "", _shared_start([text[::-1] for text in before])[:_MAX_DELIMITER_LENGTH][::-1])
    right = re.match(r" ?[^\w\s]*", _shared_start(after))
    if (any(before) and not left.strip()) or (any(after) and not (right and right[0].strip())):
        return None
    line_start = "^" if len(lines) > 1 else r"\A" + r".*\n" * min(lines)
    start, end = escape_pattern(left) or line_start, escape_pattern(right[0]) if right and right[0] else "$"
    return re.compile(f"(?m){start}(?P<value>.+?){end}")


def _shared_start(texts: list[str]) -> str:
    return "".join(alike[0] for alike in takewhile(lambda alike: len(set(alike)) == 1, zip(*texts, strict=False)))
