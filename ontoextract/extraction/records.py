"""One record: a wrapper's fields, filled from a page or from one of its entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Field, Selector, Wrapper
from ontoextract.domain.extractors.site_wrappers import SiteWrapper
from ontoextract.extraction.candidate import whole_page
from ontoextract.extraction.choose import Choice, choose
from ontoextract.extraction.findings import Problem, Rival
from ontoextract.extraction.infer import infer
from ontoextract.extraction.picked import ranked
from ontoextract.extraction.scoring import holds
from ontoextract.extraction.sites import Pick, PickedRecord
from ontoextract.extraction.statements import NodeNames, evidence_for, state
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.entries import find_entries
from ontoextract.page.excerpts import Excerpt
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.recognizers.scene import Datum

MOST_PASSES = 3
MOST_RIVALS_PER_FIELD = 12


def fill_fields(
    wrapper: Wrapper, workspace: Workspace, site: NamedNode | None = None, picks: Sequence[Pick] = ()
) -> dict[Field, Choice]:
    """A field is filled again when one that it consults has changed, until nothing changes."""
    choices: dict[Field, Choice] = {}
    stale: set[NamedNode] = {field.iri for field in wrapper.fields}
    for field in wrapper.fields * MOST_PASSES:
        if field.iri in stale:
            choices[field] = choice = choose(field, workspace, ranked(field, picks, site, workspace) if site else None)
            if workspace.settle(field.iri, (winner.datum for winner in choice.winners if not winner.datum.doubt)):
                stale |= {
                    iri
                    for iri, consulted in workspace.domain.extraction.field_dependencies.items()
                    if field.iri in consulted
                }
            stale.remove(field.iri)
    return choices


@dataclass(frozen=True)
class Record:
    wrapper: Wrapper
    workspace: Workspace
    choices: dict[Field, Choice]
    excerpt: Excerpt | None = None
    """Where it was read from a part of the page."""

    @property
    def is_complete(self) -> bool:
        return holds(self.wrapper.requirements, whole_page(), self.workspace)

    def facts(self, node: NamedNode) -> list[Fact]:
        names = NodeNames()
        facts = [
            fact._replace(evidence=fact.evidence and self._placed(fact.evidence))
            for field, choice in self.choices.items()
            for winner in choice.winners
            if not winner.datum.doubt
            for fact in state(field.template, node, winner, self.workspace, names)
        ]
        rules = [rule for rule in self.wrapper.rules if holds(rule.requirements, whole_page(), self.workspace)]
        return facts and infer(rules, [Fact(node, RDF.type, self.wrapper.class_, None), *facts], names)

    def problems(self) -> Iterator[Problem]:
        for field, choice in self.choices.items():
            for datum in (winner.datum for winner in choice.winners):
                if datum.doubt:
                    yield Problem("warning", f"{local_name(field.property)} left out: {datum.doubt}")
                elif datum.remark:
                    yield Problem("warning", f'"{self.workspace.page[datum]}" {datum.remark}')

    def rivals(self) -> Iterator[Rival]:
        for field, choice in self.choices.items():
            seen = {winner.datum.text for winner in choice.winners}
            most = len(seen) + MOST_RIVALS_PER_FIELD
            for loser, why in sorted(choice.losers, key=lambda pair: -pair[0].score):
                value = loser.datum.text or self.workspace.page[loser.datum][:60]
                if value not in seen and len(seen) < most:
                    seen.add(value)
                    yield Rival(field.property, value, self._placed(evidence_for(loser, self.workspace)), why)

    def _placed(self, evidence: Evidence) -> Evidence:
        if self.excerpt is None:
            return evidence
        span = self.excerpt.to_whole(Span(evidence.start, evidence.end))
        return replace(evidence, quote=self.excerpt.whole[span], start=span.start, end=span.end)


class _ExcerptWorkspace(Workspace):
    """Selectors speak of the whole page's tree, so they are run there, once."""

    def __init__(self, excerpt: Excerpt, whole: Workspace) -> None:
        super().__init__(excerpt.page, whole.domain, whole.languages)
        self._excerpt = excerpt
        self._whole = whole

    def _recognize(self, finder: NamedNode) -> Sequence[Datum]:
        extractor = self.domain.extraction.data_extractors.get(finder)
        if extractor and isinstance(extractor.means, Selector):
            return [inside for datum in self._whole.find(finder) if (inside := self._excerpt.to_excerpt(datum))]
        return super()._recognize(finder)


def of_entries(wrapper: Wrapper, whole: Workspace) -> Iterator[Record]:
    """Each entry is read as a page of its own, so that no value strays in from its neighbours."""
    marks = [whole.find(mark) for mark in wrapper.entry_marks]
    openers = [opener for finder in wrapper.entry_openers for opener in whole.find(finder)]
    seen: set[frozenset[tuple[Field, str]]] = set()
    for span in find_entries(whole.page, marks, openers):
        excerpt = Excerpt(whole.page, [span])
        workspace = _ExcerptWorkspace(excerpt, whole)
        choices = fill_fields(wrapper, workspace)
        values = frozenset((field, winner.datum.text) for field, choice in choices.items() for winner in choice.winners)
        if values not in seen:  # a page may show an entry twice, as a card and in full
            seen.add(values)
            yield Record(wrapper, workspace, choices, excerpt)


def of_picks(site: SiteWrapper, picked: PickedRecord, whole: Workspace) -> Record:
    picks = [*picked.picks, *picked.shared]
    excerpt = Excerpt(whole.page, [picked.span, *picks]) if picked.span else None
    workspace = _ExcerptWorkspace(excerpt, whole) if excerpt else whole
    picks = [inside for pick in picks if (inside := excerpt.to_excerpt(pick) if excerpt else pick)]
    return Record(site.wrapper, workspace, fill_fields(site.wrapper, workspace, site.iri, picks), excerpt)
