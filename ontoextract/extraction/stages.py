"""One page through the five stages."""

from collections.abc import Iterator

from pyoxigraph import BlankNode, NamedNode

from ontoextract.extraction.candidate import whole_page
from ontoextract.extraction.choose import Choice, choose
from ontoextract.extraction.classify import classify, reclassify
from ontoextract.extraction.findings import Finding, Problem, Reading, Rival, Verdict
from ontoextract.extraction.infer import infer
from ontoextract.extraction.scoring import holds
from ontoextract.extraction.statements import NodeNames, evidence_for, state
from ontoextract.extraction.workspace import Workspace
from ontoextract.knowledge.domain import Domain
from ontoextract.knowledge.model import Field, Wrapper
from ontoextract.page.model import Page
from ontoextract.vocabulary import RDF, WEB, local_name

MOST_PASSES = 3
MOST_RIVALS_PER_FIELD = 12


def read(page: Page, domain: Domain) -> Reading:
    problems = [Problem("warning", fault) for fault in page.faults]
    if page.needs_script:
        problems.append(
            Problem("warning", "the page is empty without JavaScript: save it from a browser and read that")
        )
    workspace = Workspace(page, domain)
    language = workspace.languages[0]
    if not page.blocks:
        return Reading((Verdict(WEB.Junk, 0, (("no text", 0),)),), language, problems=tuple(problems))

    verdicts = classify(workspace)
    choices = {wrapper: fill_fields(wrapper, workspace) for wrapper in domain.wrappers if _is_worth(wrapper, verdicts)}
    if choices:
        verdicts = reclassify(workspace)

    records: list[BlankNode] = []
    findings: list[Finding] = []
    rivals: list[Rival] = []
    for wrapper, chosen in choices.items():
        record = BlankNode(f"r{len(records) + 1}")
        if verdicts[0].kind in wrapper.kinds:
            problems += dict.fromkeys(_problems(chosen, page))
            rivals += _rivals(chosen, workspace)
            if stated := _findings(record, wrapper, chosen, workspace):
                records.append(record)
                findings += stated
    return Reading(verdicts, language, tuple(records), tuple(findings), tuple(rivals), tuple(problems))


def _is_worth(wrapper: Wrapper, verdicts: tuple[Verdict, ...]) -> bool:
    least = verdicts[0].score - wrapper.margin
    return any(verdict.kind in wrapper.kinds and verdict.score >= least for verdict in verdicts)


def fill_fields(wrapper: Wrapper, workspace: Workspace) -> dict[Field, Choice]:
    """A field is filled again when one that it consults has changed, until nothing changes."""
    choices: dict[Field, Choice] = {}
    stale: set[NamedNode] = {field.iri for field in wrapper.fields}
    for field in wrapper.fields * MOST_PASSES:
        if field.iri in stale:
            choices[field] = choice = choose(field, workspace)
            if workspace.settle(field.iri, (winner.datum for winner in choice.winners if not winner.datum.doubt)):
                stale |= {iri for iri, consulted in workspace.domain.consults.items() if field.iri in consulted}
            stale.remove(field.iri)
    return choices


def _findings(record: BlankNode, wrapper: Wrapper, choices: dict[Field, Choice], workspace: Workspace) -> list[Finding]:
    names = NodeNames()
    findings = [
        finding
        for field, choice in choices.items()
        for winner in choice.winners
        if not winner.datum.doubt
        for finding in state(field.template, record, winner, workspace, names)
    ]
    rules = [rule for rule in wrapper.rules if holds(rule.requirements, whole_page(), workspace)]
    return findings and infer(rules, [Finding(record, RDF.type, wrapper.class_, None), *findings], names)


def _problems(choices: dict[Field, Choice], page: Page) -> Iterator[Problem]:
    for field, choice in choices.items():
        for datum in (winner.datum for winner in choice.winners):
            if datum.doubt:
                yield Problem("warning", f"{local_name(field.property)} left out: {datum.doubt}")
            elif datum.remark:
                yield Problem("warning", f'"{page[datum]}" {datum.remark}')


def _rivals(choices: dict[Field, Choice], workspace: Workspace) -> Iterator[Rival]:
    for field, choice in choices.items():
        seen = {winner.datum.text for winner in choice.winners}
        most = len(seen) + MOST_RIVALS_PER_FIELD
        for loser, why in sorted(choice.losers, key=lambda pair: -pair[0].score):
            value = loser.datum.text or workspace.page[loser.datum][:60]
            if value not in seen and len(seen) < most:
                seen.add(value)
                yield Rival(field.property, value, evidence_for(loser, workspace), why)
