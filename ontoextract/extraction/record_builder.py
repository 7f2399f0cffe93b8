"""Build one record: fill a wrapper's fields from a page, from one of its entries, or from a site wrapper's picks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.extractors.declarations import Field, Wrapper
from ontoextract.domain.extractors.signals import Condition
from ontoextract.domain.extractors.site_wrappers import SiteWrapper
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import FieldChoice, choose, score_candidates
from ontoextract.extraction.fact_templates import NodeNames, build_evidence, build_facts
from ontoextract.extraction.infer import infer
from ontoextract.extraction.page_extraction import Problem, Rival
from ontoextract.extraction.recognize import ExcerptWorkspace
from ontoextract.extraction.rival_fields import settle_rivals
from ontoextract.extraction.scoring.signal_tests import holds
from ontoextract.extraction.site_candidates import score_with_picks
from ontoextract.extraction.site_selection import Pick, PickedRecord
from ontoextract.extraction.workspace import Workspace
from ontoextract.page.entries import find_entries
from ontoextract.page.excerpts import Excerpt
from ontoextract.rdf.facts import Evidence, Fact
from ontoextract.rdf.namespaces import RDF, local_name

_MAX_PASSES = 3
_MAX_RIVALS_PER_FIELD = 12
_MAX_RIVAL_LENGTH = 60


def fill_fields(
    wrapper: Wrapper, workspace: Workspace, site: NamedNode | None = None, picks: Sequence[Pick] = ()
) -> dict[Field, FieldChoice]:
    """Choose the values of all fields. A field is filled again when one that it depends on has changed."""
    dependents = workspace.domain.extraction.dependent_fields
    choices: dict[Field, FieldChoice] = {}
    ranked: dict[Field, list[Candidate]] = {}
    stale = {field.iri for field in wrapper.fields}
    for field in wrapper.fields * _MAX_PASSES:
        if field.iri in stale:
            scored = score_with_picks(field, picks, site, workspace) if site else score_candidates(field, workspace)
            ranked[field] = scored
            choices[field] = choice = choose(field, workspace, scored)
            if workspace.set_field(field.iri, (winner.datum for winner in choice.winners if not winner.datum.doubt)):
                stale |= dependents[field.iri]
            stale.remove(field.iri)
    settle_rivals(choices, ranked, workspace)
    return choices


@dataclass(frozen=True)
class RecordBuilder:
    """A wrapper's filled fields, from which it builds the record's facts, problems and rivals."""

    wrapper: Wrapper
    workspace: Workspace
    choices: dict[Field, FieldChoice]
    excerpt: Excerpt | None = None
    """The part of the page that was read, unless it was the whole."""

    @property
    def is_complete(self) -> bool:
        """Whether the record meets the wrapper's requirements."""
        return self._meets(self.wrapper.requirements)

    def facts(self, node: NamedNode) -> list[Fact]:
        """Return the facts about the record, with those that the wrapper's rules infer."""
        names = NodeNames()
        facts: list[Fact] = []
        for field, choice in self.choices.items():
            for winner in (winner for winner in choice.winners if not winner.datum.doubt):
                evidence = build_evidence(winner, self.workspace)
                gathered = {property_: choice.allies(winner) for property_ in field.gathers}
                facts += build_facts(field.template, node, winner, self.workspace, evidence, names, gathered)
        if self.excerpt:
            facts = [fact._replace(evidence=fact.evidence and self._on_whole_page(fact.evidence)) for fact in facts]
        hints = self.workspace.domain.ontology.hints
        if all(fact.property in hints for fact in facts if fact.subject == node):
            return []
        rules = [rule for rule in self.wrapper.rules if self._meets(rule.requirements)]
        return infer(rules, [Fact(node, RDF.type, self.wrapper.class_, None), *facts], names)

    def problems(self) -> Iterator[Problem]:
        """Yield a warning for each winner that is ambiguous or oddly written."""
        for field, choice in self._shown_choices():
            for datum in (winner.datum for winner in choice.winners):
                warnings: list[tuple[str | None, str]] = []
                if datum.doubt:
                    warnings.append((datum.warning_kind, f"{local_name(field.property)} left out: {datum.doubt}"))
                else:
                    if datum.remark:
                        warnings.append((datum.warning_kind, f'"{self.workspace.page[datum]}" {datum.remark}'))
                    warnings += datum.caveats
                for kind, message in warnings:
                    span = Span(datum.start, datum.end)
                    span = self.excerpt.to_whole(span) if self.excerpt else span
                    yield Problem("warning", message, kind, field.property, span)

    def rivals(self) -> Iterator[Rival]:
        """Yield the best losers of each field, one for each distinct value."""
        for field, choice in self._shown_choices():
            seen = {winner.datum.text for winner in choice.winners}
            limit = len(seen) + _MAX_RIVALS_PER_FIELD
            for loser, why in sorted(choice.losers, key=lambda pair: -pair[0].score):
                value = loser.datum.text or self.workspace.page[loser.datum][:_MAX_RIVAL_LENGTH]
                if value not in seen and len(seen) < limit:
                    seen.add(value)
                    yield Rival(field.property, value, self._on_whole_page(build_evidence(loser, self.workspace)), why)

    def _meets(self, requirements: Condition) -> bool:
        return holds(requirements, self.workspace.whole_page, self.workspace)

    def _shown_choices(self) -> list[tuple[Field, FieldChoice]]:
        """Return the choices of the fields that are no hints."""
        hints = self.workspace.domain.ontology.hints
        return [(field, choice) for field, choice in self.choices.items() if field.property not in hints]

    def _on_whole_page(self, evidence: Evidence) -> Evidence:
        """Translate the evidence's offsets from the excerpt to the whole page."""
        if self.excerpt is None:
            return evidence
        span = self.excerpt.to_whole(Span(evidence.start, evidence.end))
        highlights = tuple(map(self.excerpt.to_whole, evidence.highlights))
        return replace(evidence, quote=self.excerpt.whole[span], start=span.start, end=span.end, highlights=highlights)


@dataclass(frozen=True)
class Rivals:
    """The best losers of some records. Their quotes are made only when they are asked for, as `explain` does."""

    records: Sequence[RecordBuilder]

    def __iter__(self) -> Iterator[Rival]:
        return (rival for record in self.records for rival in record.rivals())


def entry_records(wrapper: Wrapper, whole: Workspace) -> Iterator[RecordBuilder]:
    """Read each entry of a list as a page of its own, so that no value comes from its neighbours."""
    marks = [whole.find(mark) for mark in wrapper.entry_marks]
    openers = [opener for finder in wrapper.entry_openers for opener in whole.find(finder)]
    seen: set[frozenset[tuple[Field, str]]] = set()
    for span in find_entries(whole.page, marks, openers):
        excerpt = Excerpt(whole.page, [span])
        workspace = ExcerptWorkspace(excerpt, whole)
        choices = fill_fields(wrapper, workspace)
        values = frozenset((field, winner.datum.text) for field, choice in choices.items() for winner in choice.winners)
        if values not in seen:  # A page may show an entry twice, as a card and in full.
            seen.add(values)
            yield RecordBuilder(wrapper, workspace, choices, excerpt)


def picked_record(site: SiteWrapper, picked: PickedRecord, whole: Workspace) -> RecordBuilder:
    """Read one record that a site wrapper has selected."""
    picks = [*picked.picks, *picked.shared]
    workspace, excerpt = whole, None
    if picked.span:
        excerpt = Excerpt(whole.page, [picked.span, *picks])
        workspace = ExcerptWorkspace(excerpt, whole)
        picks = [inside for pick in picks if (inside := excerpt.to_excerpt(pick))]
    return RecordBuilder(site.wrapper, workspace, fill_fields(site.wrapper, workspace, site.iri, picks), excerpt)
