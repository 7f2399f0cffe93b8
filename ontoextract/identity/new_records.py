"""Make a whole record from the keys and values that a user gives, with no page behind it."""

from collections.abc import Sequence

from pyoxigraph import NamedNode

from ontoextract.claims.shacl import check_facts
from ontoextract.claims.validation import Validator
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Wrapper
from ontoextract.extraction.fact_templates import NodeNames
from ontoextract.extraction.infer import infer
from ontoextract.extraction.page_extraction import PAGE_NODES
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.record_edits import Assignment, CorrectionError, NodeTree, RecordEditor
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, SH, local_name

_BLANK_RECORD = NamedNode("urn:record")


class NewRecord:
    """A record that is entered by hand. Creating it raises CorrectionError unless it passes validation."""

    def __init__(self, given: Sequence[Assignment], domain: Domain) -> None:
        self._domain = domain
        self._wrapper = _wrapper_for(dict(given).get("type"), domain)
        self.editor = _blank_editor(self._wrapper, domain)
        self.edit = self.editor.set_values(given)
        facts = self.editor.to_facts(_BLANK_RECORD, self.edit.sets, None)
        if withheld := Validator(domain).validate(facts, [_BLANK_RECORD]).withheld:
            raise CorrectionError.from_violation(withheld[0])

    def facts(self, record: NamedNode, evidence: Evidence) -> Facts:
        """Return the given values as facts about a node, with what the domain's rules infer for its other keys."""
        given = self.editor.to_facts(record, self.edit.sets, evidence)
        # The rules expect a page's nodes. Those that ask something of the page itself do not apply.
        subjects = dict.fromkeys(fact.subject for fact in given)
        on_page: dict[Value, NamedNode] = {node: PAGE_NODES[f"n{number}"] for number, node in enumerate(subjects)}
        rules = [rule for rule in self._wrapper.rules if not rule.requirements]
        inferred = infer(rules, _renamed(given, on_page), NodeNames())

        names: dict[Value, NamedNode] = {
            fact.subject: NamedNode(f"{record.value}/{fact.subject.value.removeprefix(str(PAGE_NODES))}")
            for fact in inferred
        }
        names[on_page[record]] = record
        additions = [
            fact
            for fact in _renamed(Facts(inferred), names)
            if fact.subject != record or fact.property not in given.about(record)
        ]
        typed = Facts(self._domain.ontology.with_superclasses([*given, *additions])).reached_from([record])
        return Validator(self._domain).validate(typed, [record]).facts


def check_partial_record(groups: Sequence[Sequence[Assignment]], other_keys: Sequence[str], domain: Domain) -> None:
    """Raise CorrectionError for an unknown key, or for values that no record could have. Others may be missing."""
    editor = _blank_editor(_wrapper_for(dict(groups[0]).get("type"), domain), domain)
    for key in other_keys:
        editor.require_key(key)
    sets: NodeTree = {}
    for group in groups:
        for property_, values in editor.set_values(group).sets.items():
            sets.setdefault(property_, []).extend(values)
    facts = editor.to_facts(_BLANK_RECORD, sets, None)
    for result in check_facts(facts, domain):
        if result.severity == "violation" and result.path and result.constraint != SH.MinCountConstraintComponent:
            blamed = [fact for fact in facts if (fact.subject, fact.property) == (result.focus, result.path)]
            if blamed:
                raise CorrectionError.from_violation(Validator(domain).withhold(result, blamed, facts))


def _blank_editor(wrapper: Wrapper, domain: Domain) -> RecordEditor:
    classes = (wrapper.class_, *domain.ontology.superclasses(wrapper.class_))
    blank = MergedEntity(Facts(Fact(_BLANK_RECORD, RDF.type, class_) for class_ in classes), {}, {})
    return RecordEditor(_BLANK_RECORD, blank, domain)


def _wrapper_for(type_name: str | None, domain: Domain) -> Wrapper:
    """Return the first wrapper whose records can have this type, or else the domain's first."""
    wrappers = domain.extraction.wrappers
    if not wrappers:
        raise CorrectionError(f"the domain {domain.name} has no wrapper, and so no class of records")
    for wrapper in wrappers:
        if any(local_name(class_) == type_name for class_ in domain.ontology.family(wrapper.class_)):
            return wrapper
    return wrappers[0]


def _renamed(facts: Facts, names: dict[Value, NamedNode]) -> list[Fact]:
    return [fact._replace(subject=names[fact.subject], value=names.get(fact.value, fact.value)) for fact in facts]
