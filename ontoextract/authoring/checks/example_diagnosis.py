"""Say why an example did not give its value, by following that value to the step at which it was lost."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import (
    Alone,
    Between,
    Call,
    Completed,
    Field,
    InformationExtractor,
    Labelled,
    Selector,
)
from ontoextract.domain.extractors.signal_names import describe
from ontoextract.domain.extractors.signals import Negation, Resource
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import FieldChoice
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.relate import complete_year, may_read, relate, with_extractor_facets
from ontoextract.extraction.scoring.signal_tests import holds, strengths
from ontoextract.rdf.namespaces import EX
from ontoextract.recognizers.scene import Datum

_MAX_VALUES_SHOWN = 5


def plain_value(value: str) -> str:
    """Shorten an IRI to its local name, since an example may give a term either way."""
    return value.rpartition("#")[2] if "://" in value else value


@dataclass(frozen=True)
class Diagnosis:
    """An example's page with its fields filled, and the value that it should have given."""

    workspace: PageWorkspace
    choices: Mapping[Field, FieldChoice]
    wanted: str

    def why_not(self, finder: NamedNode) -> str:
        """Return why an extractor or concept did not give the value, or nothing if its values say it all."""
        for field, choice in self.choices.items():
            for extractor in field.extractors:
                if extractor.iri == finder:
                    return self._lost(extractor, choice) or self._not_proposed(extractor, field)
        return self._ruled_out_datum(finder) or ("" if self.workspace.find(finder) else self._no_data(finder))

    def _lost(self, extractor: InformationExtractor, choice: FieldChoice) -> str:
        """Return why the value lost, if it was a candidate."""
        losers = [loser for loser, _ in choice.losers if loser.extractor == extractor.iri and self._has(loser.datum)]
        if not losers:
            return ""
        loser = max(losers, key=lambda candidate: candidate.score)
        if loser.score <= 0:
            signals = ", ".join(f"{name} {weight:+g}" for name, weight in loser.reasons)
            return f"it scores {_score(loser)} ({signals}), and only a score above 0 counts"
        rivals = [contest.best for contest in choice.contests.values() if loser in contest.peers]
        others = [*choice.winners, *(other for other, _ in choice.losers if other is not loser)]
        rivals = rivals or [other for other in others if other.datum.overlaps(loser.datum)]
        if not rivals:
            return f"it scores {_score(loser)}, but its text serves another role better"
        rival = max(rivals, key=lambda candidate: candidate.score)
        beaten = f"it scores {_score(loser)}, and loses to {self._shown([rival.datum])}"
        how = ", but revises it or fits the field's order better" if rival.score < loser.score else ""
        return f"{beaten} of {self._name(rival.extractor)}, which scores {_score(rival)}{how}"

    def _not_proposed(self, extractor: InformationExtractor, field: Field) -> str:
        """Return why the value never became a candidate."""

        def as_read(datum: Datum) -> Datum:
            return with_extractor_facets(complete_year(datum, field.anchors, self.workspace), extractor)

        related = list(relate(extractor, self.workspace))
        for candidate in related:
            candidate.datum = as_read(candidate.datum)
        if fitting := [candidate for candidate in related if self._has(candidate.datum)]:
            readable = (candidate for candidate in fitting if may_read(candidate.datum, extractor, self.workspace))
            return self._dropped(extractor, next(readable, fitting[0]))
        relation = extractor.relation
        if isinstance(relation, Completed | Between):
            return self._no_text(relation, [candidate.datum for candidate in related])
        data = {datum: as_read(datum) for datum in self.workspace.find(relation.datum)}
        unrelated = [datum for datum, read in data.items() if self._has(read)]
        if unrelated and not isinstance(relation, Alone):
            return self._no_context(relation, unrelated[0])
        if doubt := next((datum.doubt for datum in data.values() if datum.doubt), None):
            return doubt
        if ruled_out := self._ruled_out_datum(relation.datum):
            return ruled_out
        if not data:
            return self._no_data(relation.datum)
        if all(extractor.facet not in datum.facets and not datum.parts for datum in data.values()):
            return f"no datum of {self._name(relation.datum)} has facet:{extractor.facet}"
        return f"{self._name(relation.datum)} finds only {self._shown(data.values())}"

    def _dropped(self, extractor: InformationExtractor, candidate: Candidate) -> str:
        """Return why a related datum with the value was not scored."""
        datum = candidate.datum
        if not may_read(datum, extractor, self.workspace):
            if extractor.named_block:
                return "it is in no mail header or markup that ex:namedBlock matches"
            return f"it is in '{self.workspace.page.block_at(datum.start).name}', which only ex:namedBlock reads"
        if extractor.facet not in datum.facets and not datum.parts:
            return f"it has no facet:{extractor.facet}"
        return self._failed_test(extractor.iri, candidate)

    def _no_context(self, relation: Labelled, datum: Datum) -> str:
        context, workspace = self._name(relation.context), self.workspace
        if (label := workspace.labels(relation.datum).of(datum)) is None:
            return f"it has no label in which to look for {context}"
        if any(workspace.within(relation.context, span) for span in label.spans):
            return f"{context} is further from it than the ex:distance of {relation.distance} characters"
        text = " ".join(word for span in label.spans for word in workspace.page[span].split())
        return f"its label, '{text}', has no {context}"

    def _no_text(self, relation: Completed | Between, data: Sequence[Datum]) -> str:
        """Return why the value is not what follows a context or an opener."""
        start = relation.context if isinstance(relation, Completed) else relation.opener
        if not self.workspace.find(start):
            return self._no_data(start)
        if data:
            return f"after {self._name(start)} it finds only {self._shown(data)}"
        if isinstance(relation, Completed):
            return f"the function '{relation.call.function}' finds nothing after {self._name(start)}"
        closer = self._name(relation.closer)
        return f"no text after {self._name(start)} ends at {closer} within {relation.distance} characters"

    def _no_data(self, finder: NamedNode) -> str:
        rules, name = self.workspace.domain.extraction, self._name(finder)
        if finder in rules.lexicon:
            return f"no term of {name} is in the text, which is read in {', '.join(self.workspace.languages)}"
        if (extractor := rules.data_extractors.get(finder)) is None:
            return f"{name} has no value"
        if found := next(iter(self.workspace.run(extractor)), None):
            return f"{name} finds {self._shown([found])}, but {self._failed_test(finder, Candidate(found))}"
        match extractor.means:
            case re.Pattern():
                return f"the pattern of {name} matches nothing"
            case Selector():
                return f"the selector of {name} matches no visible text"
            case Call(function):
                return f"the function '{function}' of {name} finds nothing"
            case finders:
                return "; ".join(map(self._no_data, finders))

    def _ruled_out_datum(self, finder: NamedNode) -> str:
        """Return the test by which a data extractor, or one whose data it takes over, drops the value."""
        if (extractor := self.workspace.domain.extraction.data_extractors.get(finder)) is None:
            return ""
        for datum in filter(self._has, self.workspace.run(extractor)):
            if failed := self._failed_test(finder, Candidate(datum)):
                return f"{self._name(finder)} finds it, but {failed}"
        sources = extractor.means if isinstance(extractor.means, tuple) else ()
        return next(filter(None, map(self._ruled_out_datum, sources)), "")

    def _failed_test(self, owner: NamedNode, candidate: Candidate) -> str:
        """Name the requirement that the candidate meets least, if it fails them."""
        triples = self.workspace.domain.triples
        resource = Resource(triples, owner)
        if holds(resource.requirements(), candidate, self.workspace):
            return ""
        tests = {
            f"{triples.short(predicate)} [ {describe(triples, node)} ]": (
                (Negation(condition),) if predicate == EX.unless else condition
            )
            for predicate in (EX.requires, EX.unless)
            for node, condition in zip(triples.objects(owner, predicate), resource.conditions(predicate), strict=True)
        }
        return f"it is ruled out by {min(tests, key=lambda name: strengths(tests[name], [candidate], self.workspace))}"

    def _has(self, datum: Datum) -> bool:
        return any(plain_value(item.text) == plain_value(self.wanted) for item in datum.parts or [datum])

    def _shown(self, data: Iterable[Datum]) -> str:
        items = (item for datum in data for item in datum.parts or [datum])
        values = [*dict.fromkeys(f"'{plain_value(item.text) or self.workspace.page[item]}'" for item in items)]
        return ", ".join(values[:_MAX_VALUES_SHOWN]) + (" and more" if len(values) > _MAX_VALUES_SHOWN else "")

    def _name(self, term: NamedNode | None) -> str:
        assert term, "only a scored candidate is a rival"
        return self.workspace.domain.triples.short(term)


def _score(candidate: Candidate) -> str:
    return f"{round(candidate.score, 2):g}"
