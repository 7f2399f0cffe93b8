"""One page through the five stages."""

from collections.abc import Iterator

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Wrapper
from ontoextract.extraction.classify import classify, reclassify, vouched_for
from ontoextract.extraction.findings import PAGE_NODES, PageExtraction, Problem, Rival, Verdict
from ontoextract.extraction.records import Record, fill_fields, of_entries, of_picks
from ontoextract.extraction.sites import Picker
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import WEB


def read(page: Page, domain: Domain) -> PageExtraction:
    problems = [Problem("warning", fault) for fault in page.faults]
    if page.needs_script:
        problems.append(
            Problem("warning", "the page is empty without JavaScript: save it from a browser and read that")
        )
    workspace = Workspace(page, domain)
    language = workspace.languages[0]
    if not page.blocks:
        return PageExtraction((Verdict(WEB.Junk, 0, (("no text", 0),)),), language, problems=tuple(problems))

    verdicts = classify(workspace)
    if records := _by_site_wrapper(workspace, problems):
        verdicts = vouched_for(verdicts, records[0].wrapper.kinds)
    else:
        verdicts, records = _by_general_rules(workspace, verdicts)

    nodes: list[NamedNode] = []
    facts: list[Fact] = []
    rivals: list[Rival] = []
    for record in records:
        node = PAGE_NODES[f"r{len(nodes) + 1}"]
        problems += record.problems()
        rivals += record.rivals()
        if stated := record.facts(node):
            nodes.append(node)
            facts += stated
    return PageExtraction(verdicts, language, tuple(nodes), tuple(facts), tuple(rivals), tuple(dict.fromkeys(problems)))


def _by_site_wrapper(workspace: Workspace, problems: list[Problem]) -> list[Record]:
    """The records of the first that is meant for this page and still finds any."""
    picker = Picker(workspace.page)
    lapses: list[Problem] = []
    for site in filter(picker.is_for, workspace.domain.extraction.sites):
        picked, unmatched = picker.records(site)
        name = workspace.domain.triples.short(site.iri)
        said = [f"the site wrapper {name} finds nothing at {selection.locators[0]}" for selection in unmatched]
        if any(record.picks or (record.span and not site.page.has_values) for record in picked):
            problems += (Problem("warning", f"{words}: the general rules read that value") for words in said)
            records = [(of_picks(site, record, workspace), record.picks) for record in picked]
            return [record for record, picks in records if picks or record.is_complete]
        cause = said[0] if said else f"the site wrapper {name} finds nothing"
        lapses.append(Problem("warning", f"{cause}: it no longer matches, so the general rules read the page"))
    problems += lapses
    return []


def _by_general_rules(workspace: Workspace, verdicts: tuple[Verdict, ...]) -> tuple[tuple[Verdict, ...], list[Record]]:
    """The page's own subject comes before its entries."""
    subjects = [
        Record(wrapper, workspace, fill_fields(wrapper, workspace))
        for wrapper in workspace.domain.extraction.wrappers
        if not wrapper.entry_marks and _is_worth(wrapper, verdicts)
    ]
    if subjects:
        verdicts = reclassify(workspace)
    kept = [record for record in subjects if verdicts[0].kind in record.wrapper.kinds and record.is_complete]
    return verdicts, [*kept, *_entries(workspace, verdicts)]


def _entries(workspace: Workspace, verdicts: tuple[Verdict, ...]) -> Iterator[Record]:
    wrappers, best = workspace.domain.extraction.wrappers, verdicts[0]
    unread = [it.score for it in verdicts if not any(it.kind in wrapper.kinds for wrapper in wrappers)]
    for wrapper in wrappers:
        is_clear = all(best.score - score >= wrapper.lead for score in unread)
        if wrapper.entry_marks and best.kind in wrapper.kinds and is_clear:
            records = [record for record in of_entries(wrapper, workspace) if record.is_complete]
            yield from records if len(records) >= wrapper.fewest_entries else ()


def _is_worth(wrapper: Wrapper, verdicts: tuple[Verdict, ...]) -> bool:
    least = verdicts[0].score - wrapper.margin
    return any(verdict.kind in wrapper.kinds and verdict.score >= least for verdict in verdicts)
