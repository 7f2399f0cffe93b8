"""Run the five stages of extraction on one page."""

from collections.abc import Iterator
from dataclasses import replace

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Wrapper
from ontoextract.extraction.classify import classify, promote_kinds, reclassify
from ontoextract.extraction.confidence import calibrate
from ontoextract.extraction.digests import bundled_texts
from ontoextract.extraction.forwarding import day_written
from ontoextract.extraction.page_extraction import PAGE_NODES, PageExtraction, Problem, Verdict
from ontoextract.extraction.recognize import ExcerptWorkspace, PageWorkspace
from ontoextract.extraction.record_builder import RecordBuilder, Rivals, entry_records, fill_fields, picked_record
from ontoextract.extraction.script_needs import script_need
from ontoextract.extraction.site_selection import Picker
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.model import Page
from ontoextract.rdf.facts import Fact
from ontoextract.rdf.namespaces import WEB


def extract_page(page: Page, domain: Domain) -> PageExtraction:
    """Classify a page and extract its records: by a site wrapper if one fits, and else by the general rules."""
    problems = [Problem("warning", fault, "damaged-page") for fault in page.faults]
    if (written := day_written(page, domain.extraction.lexicon)) != page.written:
        page = replace(page, written=written)
    workspace = PageWorkspace(page, domain)
    language = workspace.languages[0]
    if need := script_need(workspace):
        problems.append(Problem("warning", need.message(page.is_rendered), "needs-javascript"))
    if not page.blocks:
        return PageExtraction(
            (Verdict(WEB.Junk, 0, (("no text", 0),)),), language, problems=tuple(problems), script_need=need
        )

    verdicts = classify(workspace)
    if records := _apply_site_wrapper(workspace, problems):
        verdicts = promote_kinds(verdicts, records[0].wrapper.kinds, "a site wrapper reads it")
    else:
        verdicts, records = _read_bundle_or_page(workspace, verdicts)

    nodes: list[NamedNode] = []
    facts: list[Fact] = []
    for record in records:
        node = PAGE_NODES[f"r{len(nodes) + 1}"]
        calibrate(record, verdicts)
        problems += record.problems()
        if record_facts := record.facts(node):
            nodes.append(node)
            facts += record_facts
    distinct_problems = tuple(dict.fromkeys(problems))
    return PageExtraction(
        verdicts, language, tuple(nodes), tuple(facts), Rivals(records), distinct_problems, written, need
    )


def _apply_site_wrapper(workspace: Workspace, problems: list[Problem]) -> list[RecordBuilder]:
    """Return the records of the first site wrapper that is meant for this page and still finds any.

    Selectors that find nothing are appended to `problems`.
    """
    picker = Picker(workspace.page)
    outdated: list[Problem] = []
    for site in filter(picker.is_for, workspace.domain.extraction.sites):
        picked, unmatched = picker.records(site)
        name = workspace.domain.triples.short(site.iri)
        misses = [f"the site wrapper {name} finds nothing at {selection.locators[0]}" for selection in unmatched]
        if any(record.picks or (record.span and not site.page.has_values) for record in picked):
            problems += (
                Problem("warning", f"{miss}: the general rules read that value", "outdated-wrapper") for miss in misses
            )
            records = [(picked_record(site, record, workspace), record.picks) for record in picked]
            return [record for record, picks in records if picks or record.is_complete]
        cause = misses[0] if misses else f"the site wrapper {name} finds nothing"
        message = f"{cause}: it no longer matches, so the general rules read the page"
        outdated.append(Problem("warning", message, "outdated-wrapper"))
    problems += outdated
    return []


def _read_bundle_or_page(
    workspace: Workspace, verdicts: tuple[Verdict, ...]
) -> tuple[tuple[Verdict, ...], list[RecordBuilder]]:
    """Read each text of a digest or a newsletter as a page of its own, which makes it a list. Read others whole."""
    bundled: list[RecordBuilder] = []
    for excerpt in bundled_texts(workspace):
        part = ExcerptWorkspace(excerpt, workspace, own_language=True)
        bundled += (replace(record, excerpt=excerpt) for record in _read_subjects(part, classify(part))[1])
    if len(workspace.page.messages) < 2:
        verdicts, records = _apply_general_rules(workspace, verdicts)
        if len(bundled) < max(len(records), 2):
            return verdicts, records
    return promote_kinds(verdicts, [WEB.List], "it bundles several texts"), bundled


def _apply_general_rules(
    workspace: Workspace, verdicts: tuple[Verdict, ...]
) -> tuple[tuple[Verdict, ...], list[RecordBuilder]]:
    """Return the final verdicts, and the records: the page's own subject first, then its entries."""
    verdicts, subjects = _read_subjects(workspace, verdicts)
    return verdicts, [*subjects, *_read_entries(workspace, verdicts)]


def _read_subjects(
    workspace: Workspace, verdicts: tuple[Verdict, ...]
) -> tuple[tuple[Verdict, ...], list[RecordBuilder]]:
    """Return the final verdicts, and the records of what the page itself is about."""
    subjects = [
        RecordBuilder(wrapper, workspace, fill_fields(wrapper, workspace))
        for wrapper in workspace.domain.extraction.wrappers
        if not wrapper.entry_marks and _is_within_margin(wrapper, verdicts)
    ]
    if subjects:
        verdicts = reclassify(workspace)
    kept = [record for record in subjects if verdicts[0].kind in record.wrapper.kinds and record.is_complete]
    return verdicts, kept


def _read_entries(workspace: Workspace, verdicts: tuple[Verdict, ...]) -> Iterator[RecordBuilder]:
    """Yield a record for each entry, if the page is clearly of a kind whose entries a wrapper reads."""
    wrappers, best = workspace.domain.extraction.wrappers, verdicts[0]
    unread = [verdict for verdict in verdicts if not any(verdict.kind in wrapper.kinds for wrapper in wrappers)]
    for wrapper in wrappers:
        is_clear = all(best.score - verdict.score >= wrapper.lead for verdict in unread)
        if wrapper.entry_marks and best.kind in wrapper.kinds and is_clear:
            records = [record for record in entry_records(wrapper, workspace) if record.is_complete]
            if len(records) >= wrapper.fewest_entries:
                yield from records


def _is_within_margin(wrapper: Wrapper, verdicts: tuple[Verdict, ...]) -> bool:
    """Return whether a kind that the wrapper reads is close enough to the best one to win at reclassification."""
    min_score = verdicts[0].score - wrapper.margin
    return any(verdict.kind in wrapper.kinds and verdict.score >= min_score for verdict in verdicts)
