"""The validator: withhold the facts that violate a domain's shapes, and keep the rest."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.claims.shacl import ShaclResult, check_facts
from ontoextract.domain.domain import Domain
from ontoextract.extraction.page_extraction import Problem
from ontoextract.rdf.facts import Fact, Facts, Value, strength
from ontoextract.rdf.namespaces import RDF, SH
from ontoextract.rdf.turtle import Term

_WITHHELD = "withheld "


def violation_in(message: str) -> str:
    """Return the value and the objection that a `Withheld.message` states, without saying that it was withheld."""
    return message.removeprefix(_WITHHELD)


@dataclass(frozen=True)
class Withheld:
    """The facts that one violation kept out of the graph."""

    facts: tuple[Fact, ...]
    constraint: NamedNode
    """The constraint component that was violated."""
    shape: Term
    message: str

    @property
    def key(self) -> Hashable:
        """Equal for two validations that withheld the same values for the same reason.

        It leaves out the names of nodes, which depend on the source that supplied a part, and the evidence.
        """
        parts = {fact.subject for fact in self.facts}
        values = frozenset((fact.property, fact.value) for fact in self.facts if fact.value not in parts)
        return self.shape, self.constraint, values


@dataclass(frozen=True)
class ValidationResult:
    facts: Facts
    """The facts that conform."""
    withheld: tuple[Withheld, ...]
    problems: tuple[Problem, ...]
    """A message for each violation that withheld something, and for each remaining warning."""


class Validator:
    """Validates one page's or one entity's facts against a domain's shapes."""

    def __init__(self, domain: Domain) -> None:
        self._domain = domain
        self._ontology = domain.ontology

    def validate(self, facts: Facts, records: Sequence[NamedNode]) -> ValidationResult:
        """Withhold facts until the rest conforms. What can no longer be reached from `records` goes too.

        This may take several rounds, because removing a fact may leave a part without a value that it needs.
        """
        withheld: list[Withheld] = []
        while True:
            results = check_facts(facts, self._domain)
            violations = [result for result in results if result.severity == "violation"]
            if not violations or not facts:
                break
            # Ill-formed values go first, so that they cannot make a valid one fail a SPARQL comparison.
            simple = [result for result in violations if result.constraint != SH.SPARQLConstraintComponent]
            facts, newly_withheld = self._remove_violating(simple or violations, facts, records, withheld)
            withheld += newly_withheld
        problems = [Problem("violation", entry.message, "withheld") for entry in withheld]
        problems += [Problem(result.severity, self._warning_message(result, facts), "unusual") for result in results]
        return ValidationResult(facts, tuple(withheld), tuple(dict.fromkeys(problems)))

    def withhold(self, violation: ShaclResult, blamed: list[Fact], facts: Facts) -> Withheld:
        """Describe the withholding of facts that the caller has chosen to blame for a violation."""
        message = self._violation_message(violation, blamed, facts)
        return Withheld(tuple(_with_parts(blamed, facts)), violation.constraint, violation.shape, message)

    def _remove_violating(
        self, violations: list[ShaclResult], facts: Facts, records: Sequence[NamedNode], earlier: list[Withheld]
    ) -> tuple[Facts, list[Withheld]]:
        """Return the facts that remain after one round, and those that each violation removed."""
        blame = [(violation, _blamed_facts(violation, facts)) for violation in violations]
        remaining = _without({fact for _, blamed in blame for fact in blamed}, facts).reached_from(records)
        unexplained = set(facts) - set(remaining)
        earlier_by_node = {fact.subject: entry for entry in earlier for fact in entry.facts}
        withheld = []
        for violation, blamed in blame:
            removed = [fact for fact in _with_parts(blamed, facts) if fact in unexplained]
            if not removed:
                continue
            unexplained.difference_update(removed)
            cause = earlier_by_node.get(blamed[0].subject)
            if cause and violation.constraint == SH.MinCountConstraintComponent:
                message = cause.message  # The value is missing only because an earlier round withheld it.
            else:
                message = self._violation_message(violation, blamed, facts)
            withheld.append(Withheld(tuple(removed), violation.constraint, violation.shape, message))
        return remaining, withheld

    def _violation_message(self, violation: ShaclResult, blamed: list[Fact], facts: Facts) -> str:
        is_whole_node = len({fact.property for fact in blamed}) > 1 or blamed[0].property == RDF.type
        if is_whole_node:
            description = self._describe_node(blamed[0].subject, facts)
        else:
            description = ", ".join(self._describe_fact(fact, facts) for fact in blamed)
        return f"{_WITHHELD}{description}: {violation.message}"

    def _warning_message(self, result: ShaclResult, facts: Facts) -> str:
        if named := _facts_named_by(result, facts):
            return f"{self._describe_fact(named[0], facts)}: {result.message}"
        return result.message

    def _describe_fact(self, fact: Fact, facts: Facts) -> str:
        if facts.describes(fact.value):
            return self._describe_node(fact.value, facts)
        return f'{self._ontology.label(fact.property)} "{self._ontology.plain(fact.value)}"'

    def _describe_node(self, node: Value, facts: Facts) -> str:
        """Describe a node by its class and its longest quote, since a part has no name of its own."""
        class_ = self._ontology.most_specific(facts.classes(node))
        noun = self._ontology.label(class_) if isinstance(class_, NamedNode) else "part"
        quotes = [fact.evidence.quote for fact in facts.all_about(node) if fact.evidence]
        if not quotes:
            return noun
        quote = " ".join(max(quotes, key=len).split())
        return f'{noun} "{quote}"'


def _facts_named_by(result: ShaclResult, facts: Facts) -> list[Fact]:
    """Return the facts that a result points to by its path and value. Of too many values, the least confident."""
    if result.path is None or not isinstance(result.focus, NamedNode):
        return []
    on_path = facts.get(result.focus, result.path)
    if result.max_count is not None:
        return sorted(on_path, key=strength, reverse=True)[result.max_count :]
    # The report may give a value in its canonical form, and then it cannot be told from the property's other values.
    return [fact for fact in on_path if fact.value == result.value] or on_path


def _blamed_facts(violation: ShaclResult, facts: Facts) -> list[Fact]:
    """Return the narrowest set of facts that can be blamed for a violation.

    These are the values that it names, or else the facts about its node, or else the links to its node, or else all.
    """
    if named := _facts_named_by(violation, facts):
        return named
    if isinstance(violation.focus, NamedNode) and facts.describes(violation.focus):
        return facts.all_about(violation.focus)
    return [fact for fact in facts if fact.value == violation.focus] or list(facts)


def _without(removed: set[Fact], facts: Facts) -> Facts:
    """Return the other facts, without the links to any node of which nothing is left."""
    remaining = Facts(fact for fact in facts if fact not in removed)
    emptied = {fact.subject for fact in removed if not remaining.describes(fact.subject)}
    return Facts(fact for fact in remaining if fact.value not in emptied)


def _with_parts(roots: list[Fact], facts: Facts) -> list[Fact]:
    """Return these facts, followed by all the facts about the parts that they lead to."""
    found = dict.fromkeys(roots)
    pending = list(roots)
    while pending:
        new = [fact for fact in facts.all_about(pending.pop().value) if fact not in found]
        found.update(dict.fromkeys(new))
        pending.extend(new)
    return list(found)
