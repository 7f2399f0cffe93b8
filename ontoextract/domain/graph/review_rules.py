"""What a domain declares for `review`: what is at stake, what must be there, what is implausible, and twins."""

from collections.abc import Iterable
from dataclasses import dataclass

from pyoxigraph import NamedNode, QuerySolutions, Store

from ontoextract.domain.graph.comparators import Comparators, compile_comparator, read_iris
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import REC
from ontoextract.rdf.turtle import Term, Triples

_TERMS = (REC.due, REC.lastDay, REC.onRequest, REC.missingIf, REC.implausibleIf, REC.twinIf)


@dataclass(frozen=True)
class RecordCheck:
    """A query over one merged record, which selects it as `?this` if something is wrong with a property."""

    kind: str
    property: NamedNode
    query: str
    message: str


@dataclass(frozen=True)
class TwinRule:
    """When two records are likely to be one thing."""

    equal: Comparators
    vetoes: tuple[Comparators, ...]
    message: str

    @property
    def comparators(self) -> Comparators:
        return (*self.equal, *(comparator for veto in self.vetoes for comparator in veto))


@dataclass(frozen=True)
class ReviewRule:
    """How the records of a class are reviewed."""

    due: tuple[NamedNode, ...] = ()
    last_day: Comparators = ()
    on_request: tuple[NamedNode, ...] = ()
    missing: tuple[RecordCheck, ...] = ()
    implausible: tuple[RecordCheck, ...] = ()
    twins: tuple[TwinRule, ...] = ()


class ReviewRules:
    """The review declarations of all of a domain's classes. `shapes/record.ttl` defines their terms."""

    def __init__(self, declarations: Triples, ontology: Ontology) -> None:
        self._ontology = ontology
        classes = dict.fromkeys(class_ for term in _TERMS for class_ in declarations.subjects(term))
        self._by_class = {class_: _compile_rule(class_, declarations) for class_ in classes}

    def for_classes(self, classes: Iterable[Value]) -> ReviewRule:
        """Return the rule of the most specific class that has one, or else an empty rule."""
        class_ = self._ontology.most_specific(class_ for class_ in classes if class_ in self._by_class)
        return self._by_class[class_] if class_ else ReviewRule()


def _compile_rule(class_: Term, triples: Triples) -> ReviewRule:
    return ReviewRule(
        due=read_iris(triples, class_, REC.due),
        last_day=_comparators(triples.items(triples.one(class_, REC.lastDay)), class_, triples),
        on_request=read_iris(triples, class_, REC.onRequest),
        missing=tuple(_compile_check(check, triples, {"this"}) for check in triples.objects(class_, REC.missingIf)),
        implausible=tuple(
            _compile_check(check, triples, {"this", "value"}) for check in triples.objects(class_, REC.implausibleIf)
        ),
        twins=tuple(_compile_twin_rule(node, class_, triples) for node in triples.objects(class_, REC.twinIf)),
    )


def _compile_check(check: Term, triples: Triples, variables: set[str]) -> RecordCheck:
    kind, property_ = triples.text(check, REC.key), triples.named(check, REC.path)
    query, message = triples.text(check, REC.select), triples.text(check, REC.message)
    if not kind or not property_ or not message:
        raise triples.mistake(check, "is used as a check, and needs a rec:key, a rec:path and a rec:message")
    try:
        rows = Store().query(query, prefixes=triples.prefixes)
    except SyntaxError as error:
        raise triples.mistake(check, f"needs a valid rec:select: {error}".splitlines()[0]) from error
    if not isinstance(rows, QuerySolutions) or not variables <= {name.value for name in rows.variables}:
        raise triples.mistake(check, f"must select {' and '.join(f'?{name}' for name in sorted(variables))}")
    return RecordCheck(kind, property_, query, message)


def _compile_twin_rule(node: Term, class_: Term, triples: Triples) -> TwinRule:
    rule = TwinRule(
        equal=_comparators(triples.objects(node, REC.equal), class_, triples),
        vetoes=tuple(_comparators(triples.items(head), class_, triples) for head in triples.objects(node, REC.unless)),
        message=triples.text(node, REC.message, "is much alike"),
    )
    if not rule.equal or not all(rule.vetoes):
        raise triples.mistake(class_, "needs rec:equal in each rec:twinIf, and a list in each rec:unless")
    return rule


def _comparators(terms: list[Term], class_: Term, triples: Triples) -> Comparators:
    return tuple(compile_comparator(triples, term, class_) for term in terms)
