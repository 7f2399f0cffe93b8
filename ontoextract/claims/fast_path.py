"""A quick first look that clears the nodes which plainly conform.

It condemns nothing: whatever fails here, or uses a part of SHACL that is not known here, goes to pyshacl.
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time

from pyoxigraph import Literal, NamedNode, QuerySolutions, Variable

from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, SH, XSD
from ontoextract.rdf.turtle import Term, Triples

Check = Callable[[Value, Facts], bool]
"""True where the node certainly conforms."""

_THIS = Variable("this")
TARGETS = (SH.targetClass, SH.targetSubjectsOf)
_OTHER_TARGETS = (SH.targetNode, SH.targetObjectsOf)
_COUNTS = (SH.path, SH.minCount, SH.maxCount)
_NO_CONSTRAINT = {*TARGETS, SH.message, SH.severity, SH.name, SH.description, SH.order, SH.group, SH.flags}
_DAY, _CLOCK = r"\d{4}-\d\d-\d\d", r"\d\d:\d\d:\d\d"
_LEXICAL_FORMS: dict[Term, tuple[re.Pattern[str], Callable[[str], object]]] = {
    XSD.boolean: (re.compile("true|false"), str),
    XSD.integer: (re.compile(r"-?\d{1,18}", re.ASCII), int),
    XSD.decimal: (re.compile(r"-?\d{1,18}(\.\d{1,18})?", re.ASCII), float),
    XSD.date: (re.compile(_DAY), date.fromisoformat),
    XSD.time: (re.compile(_CLOCK), time.fromisoformat),
    XSD.dateTime: (re.compile(rf"{_DAY}T{_CLOCK}(Z|[+-](0\d|1[0-3]):[0-5]\d)?"), datetime.fromisoformat),
}


class FastPath:
    def __init__(self, shapes: Triples) -> None:
        self._shapes = shapes
        self._checks: dict[Term, Check] = {}
        self._by_class: dict[Term, list[Term]] = {}
        self._by_property: dict[Term, list[Term]] = {}
        for target, index in zip(TARGETS, (self._by_class, self._by_property), strict=True):
            for shape in shapes.subjects(target):
                self._checks[shape] = self._shape(shape, ())
                for value in shapes.objects(shape, target):
                    index.setdefault(value, []).append(shape)
        implicit_targets = shapes.subjects(RDF.type, RDFS.Class) or shapes.subjects(RDF.type, OWL.Class)
        own_components = shapes.subjects(SH.parameter)
        self._blind = bool(implicit_targets or own_components or any(map(shapes.subjects, _OTHER_TARGETS)))

    def suspects(self, facts: Facts) -> list[tuple[Term, Value]] | None:
        """Each shape with a node that may fail it, or None where any might fail any."""
        if self._blind:
            return None
        due = {(shape, fact.subject) for fact in facts for shape in self._by_property.get(fact.property, ())}
        typings = (fact for fact in facts if fact.property == RDF.type)
        due |= {(shape, fact.subject) for fact in typings for shape in self._by_class.get(fact.value, ())}
        return [(shape, node) for shape, node in due if not self._checks[shape](node, facts)]

    def _shape(self, shape: Term, enclosing: tuple[Term, ...]) -> Check:
        if shape in enclosing:
            return _in_doubt
        path = self._shapes.one(shape, SH.path)
        checks = [
            self._constraint(shape, parameter, argument, (*enclosing, shape))
            for parameter, arguments in self._shapes.about(shape).items()
            if parameter in SH and parameter not in _NO_CONSTRAINT and not (path and parameter in _COUNTS)
            for argument in arguments
        ]
        if path is None:
            return lambda node, facts: all(check(node, facts) for check in checks)
        least, most = self._shapes.text(shape, SH.minCount, "0"), self._shapes.text(shape, SH.maxCount, str(2**63))
        if not (isinstance(path, NamedNode) and least.isdecimal() and most.isdecimal()):
            return _in_doubt
        return _in_doubt if self._shapes.one(shape, SH.sparql) else _property(path, int(least), int(most), checks)

    def _constraint(self, shape: Term, parameter: NamedNode, argument: Term, enclosing: tuple[Term, ...]) -> Check:
        if parameter in (SH.property, SH.node):
            return self._shape(argument, enclosing)
        if parameter == SH.sparql:
            return self._sparql(argument)
        if parameter == SH["class"]:
            return lambda node, facts: argument in facts.classes(node)
        if parameter == SH.datatype:
            return lambda node, _: is_well_formed(node, argument)
        if parameter == SH.nodeKind and argument in (SH.IRI, SH.BlankNodeOrIRI):
            return lambda node, _: isinstance(node, NamedNode)
        if parameter == SH["in"]:
            members = self._shapes.items(argument)
            return lambda node, _: node in members
        if parameter == SH.pattern:
            return _pattern(argument.value, self._shapes.text(shape, SH.flags))
        if parameter in (SH.minInclusive, SH.maxInclusive) and is_well_formed(argument, XSD.integer):
            sign, bound = 1 if parameter == SH.minInclusive else -1, int(argument.value)
            return lambda node, _: is_well_formed(node, XSD.integer) and sign * (int(node.value) - bound) >= 0
        return _in_doubt

    def _sparql(self, constraint: Term) -> Check:
        shapes = self._shapes
        query = shapes.text(constraint, SH.select)
        prefixes = {
            shapes.text(declaration, SH.prefix): shapes.text(declaration, SH.namespace)
            for holder in shapes.objects(constraint, SH.prefixes)
            for declaration in shapes.objects(holder, SH.declare)
        }
        if re.search(r"service|[$?](currentShape|shapesGraph)", query, re.IGNORECASE):
            return _in_doubt

        def finds_nothing(node: Value, facts: Facts) -> bool:
            try:
                rows = facts.store.query(query, prefixes=prefixes, substitutions={_THIS: node})
            except (SyntaxError, RuntimeError, ValueError):
                return False
            return isinstance(rows, QuerySolutions) and next(rows, None) is None

        return finds_nothing


def _in_doubt(_node: Value, _facts: Facts) -> bool:
    return False


def _property(path: NamedNode, least: int, most: int, checks: list[Check]) -> Check:
    def holds(node: Value, facts: Facts) -> bool:
        found = facts.get(node, path)
        if not found:
            return least == 0
        return least <= len(found) <= most and all(check(fact.value, facts) for fact in found for check in checks)

    return holds


def _pattern(pattern: str, flags: str) -> Check:
    if flags not in ("", "i"):
        return _in_doubt
    try:
        compiled = re.compile(pattern, re.IGNORECASE if flags else 0)
    except re.error:
        return _in_doubt
    return lambda node, _: compiled.search(node.value) is not None


def is_well_formed(value: Term, datatype: Term) -> bool:
    if not isinstance(value, Literal) or value.datatype != datatype:
        return False
    if datatype not in _LEXICAL_FORMS:
        return datatype == XSD.string
    form, parse = _LEXICAL_FORMS[datatype]
    try:
        parse(value.value)
    except ValueError:
        return False
    return form.fullmatch(value.value) is not None
