"""The SHACL gate: withholds the facts at fault, and lets the rest through."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.claims.shacl import ShaclResult, check_facts
from ontoextract.domain.domain import Domain
from ontoextract.extraction.page_extraction import Problem
from ontoextract.rdf.facts import Fact, Facts, Value, confidence
from ontoextract.rdf.namespaces import RDF, SH


@dataclass(frozen=True)
class Withheld:
    """The facts that one violation kept out."""

    facts: tuple[Fact, ...]
    constraint: NamedNode
    message: str


@dataclass(frozen=True)
class ValidationResult:
    """What came through the gate, and what did not."""

    facts: Facts
    withheld: tuple[Withheld, ...]
    problems: tuple[Problem, ...]


class Validator:
    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._ontology = domain.ontology

    def validate(self, facts: Facts, records: Sequence[NamedNode]) -> ValidationResult:
        """Withhold until the rest conforms: taking one fact away may leave a part without what it needs."""
        withheld: list[Withheld] = []
        while True:
            results = check_facts(facts, self._domain)
            violations = [result for result in results if result.severity == "violation"]
            if not violations or not facts:
                break
            # An ill-formed value goes first, so that it cannot make a sound one look out of order.
            simple = [result for result in violations if result.constraint != SH.SPARQLConstraintComponent]
            facts = self._withhold(simple or violations, facts, records, withheld)
        problems = [Problem("violation", entry.message) for entry in withheld]
        problems += [Problem(result.severity, self._remark(result, facts)) for result in results]
        return ValidationResult(facts, tuple(withheld), tuple(dict.fromkeys(problems)))

    def withhold(self, violation: ShaclResult, faulty: list[Fact], facts: Facts) -> Withheld:
        """For facts that the caller has chosen to blame."""
        return Withheld(tuple(_with_parts(faulty, facts)), violation.constraint, self._report(violation, faulty, facts))

    def _withhold(
        self, violations: list[ShaclResult], facts: Facts, records: Sequence[NamedNode], withheld: list[Withheld]
    ) -> Facts:
        """Add to `withheld`, and return what is left."""
        earlier = {fact.subject: entry.message for entry in withheld for fact in entry.facts}
        faults = [(violation, _at_fault(violation, facts)) for violation in violations]
        gone = {fact for _, faulty in faults for fact in faulty}
        left = Facts(fact for fact in facts if fact not in gone)
        emptied = {fact.subject for fact in gone if not left.describes(fact.subject)}
        left = Facts(fact for fact in left if fact.value not in emptied).reached_from(records)
        lost = set(facts) - set(left)
        for violation, faulty in faults:
            taken = [fact for fact in _with_parts(faulty, facts) if fact in lost]
            lost.difference_update(taken)
            if not taken:
                continue
            follows = violation.constraint == SH.MinCountConstraintComponent and faulty[0].subject in earlier
            message = earlier[faulty[0].subject] if follows else self._report(violation, faulty, facts)
            withheld.append(Withheld(tuple(taken), violation.constraint, message))
        return left

    def _report(self, violation: ShaclResult, faulty: list[Fact], facts: Facts) -> str:
        if len({fact.property for fact in faulty}) > 1 or faulty[0].property == RDF.type:
            what = self._name_node(faulty[0].subject, facts)
        else:
            what = ", ".join(self._name(fact, facts) for fact in faulty)
        return f"withheld {what}: {violation.message}"

    def _remark(self, result: ShaclResult, facts: Facts) -> str:
        named = [self._name(fact, facts) for fact in _named_by(result, facts)]
        return f"{named[0]}: {result.message}" if named else result.message

    def _name(self, fact: Fact, facts: Facts) -> str:
        if facts.describes(fact.value):
            return self._name_node(fact.value, facts)
        return f'{self._ontology.label(fact.property)} "{self._ontology.plain(fact.value)}"'

    def _name_node(self, node: Value, facts: Facts) -> str:
        """A part has no name of its own: give its class, and the words that it came from."""
        class_ = self._ontology.most_specific(facts.classes(node))
        noun = self._ontology.label(class_) if isinstance(class_, NamedNode) else "part"
        quotes = [fact.evidence.quote for fact in facts.all_about(node) if fact.evidence]
        return f'{noun} "{" ".join(max(quotes, key=len).split())}"' if quotes else noun


def _named_by(result: ShaclResult, facts: Facts) -> list[Fact]:
    """The facts that a result points to by its path and value."""
    if result.path is None or not isinstance(result.focus, NamedNode):
        return []
    found = facts.get(result.focus, result.path)
    if result.max_count is not None:
        return sorted(found, key=confidence, reverse=True)[result.max_count :]
    # The report may spell a value in its canonical form; then it cannot be told from its fellows.
    return [fact for fact in found if fact.value == result.value] or found


def _at_fault(violation: ShaclResult, facts: Facts) -> list[Fact]:
    """The values that a violation names, or else all that is said of its node."""
    faulty = _named_by(violation, facts)
    if not faulty and isinstance(violation.focus, NamedNode):
        faulty = facts.all_about(violation.focus)
    faulty = faulty or [fact for fact in facts if fact.value == violation.focus]
    return faulty or list(facts)


def _with_parts(faulty: list[Fact], facts: Facts) -> list[Fact]:
    found = dict.fromkeys(faulty)
    waiting = list(faulty)
    while waiting:
        fresh = [fact for fact in facts.all_about(waiting.pop().value) if fact not in found]
        found.update(dict.fromkeys(fresh))
        waiting.extend(fresh)
    return list(found)
