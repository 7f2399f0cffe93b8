"""Validation's fast path: a small part of SHACL, in plain Python, that clears the nodes which certainly conform.

It never reports a violation. A node that fails here, or whose shape uses a part of SHACL that is not implemented
here, is a suspect and goes to pyshacl.
"""

import re
from collections.abc import Callable
from datetime import date, datetime, time

from pyoxigraph import Literal, NamedNode, QuerySolutions, Variable

from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, SH, XSD
from ontoextract.rdf.turtle import Term, Triples

_Check = Callable[[Value, Facts], bool]
"""Returns True if the node certainly conforms."""

TARGETS = (SH.targetClass, SH.targetSubjectsOf)
"""The kinds of target that the fast path supports."""
_UNSUPPORTED_TARGETS = (SH.targetNode, SH.targetObjectsOf)
_PATH_AND_COUNTS = (SH.path, SH.minCount, SH.maxCount, SH.qualifiedValueShape, SH.qualifiedMaxCount)
_NOT_CONSTRAINTS = {*TARGETS, SH.message, SH.severity, SH.name, SH.description, SH.order, SH.group, SH.flags}
_VALUE_CONSTRAINTS = {
    SH[name]
    for name in """and class closed datatype disjoint ignoredProperties in languageIn lessThan lessThanOrEquals
        maxExclusive maxInclusive maxLength minExclusive minInclusive minLength node nodeKind not or pattern property
        uniqueLang xone""".split()  # noqa: SIM905
}
"""The constraints of SHACL Core that a property without values cannot violate."""
_SIMPLE_QUERY = re.compile(
    r"""\s*SELECT\s+[$?]this\b[^{}]*\{\s*[$?]this\s  # $this is selected, and the first pattern binds it
    [^{}]* (?:\b(?:OPTIONAL|EXISTS)\s*\{[^{}]*\}[^{}]*)* \}[^{}]*  # no union, subquery or nested group""",
    re.IGNORECASE | re.VERBOSE,
)
"""The queries in which Oxigraph's substitution of `$this` is the same as pre-binding it (SHACL §5.3.1)."""
_UNSUPPORTED_IN_SPARQL = re.compile(r"\b(?:service|limit|offset|from)\b|[$?](currentShape|shapesGraph)", re.IGNORECASE)
_NO_MAX_COUNT = str(2**63)
_THIS = Variable("this")

_DATE = r"\d{4}-\d\d-\d\d"
_TIME = r"\d\d:\d\d:\d\d"
_LEXICAL_FORMS: dict[Term, tuple[re.Pattern[str], Callable[[str], object]]] = {
    XSD.boolean: (re.compile("true|false"), str),
    XSD.integer: (re.compile(r"-?\d{1,18}", re.ASCII), int),
    XSD.decimal: (re.compile(r"-?\d{1,18}(\.\d{1,18})?", re.ASCII), float),
    XSD.date: (re.compile(_DATE), date.fromisoformat),
    XSD.time: (re.compile(_TIME), time.fromisoformat),
    XSD.dateTime: (re.compile(rf"{_DATE}T{_TIME}(Z|[+-](0\d|1[0-3]):[0-5]\d)?"), datetime.fromisoformat),
}
"""For each datatype, the pattern of its usual spellings, and a parser that rejects impossible values."""


class FastPath:
    """A set of shapes, compiled into one check for each shape that has a target."""

    def __init__(self, shapes: Triples) -> None:
        self._shapes = shapes
        self._checks: dict[Term, _Check] = {}
        self._shapes_by_class = self._compile_targeted(SH.targetClass)
        self._shapes_by_property = self._compile_targeted(SH.targetSubjectsOf)
        has_implicit_targets = any(
            shapes.subjects(link, class_) for link in (RDF.type, RDFS.subClassOf) for class_ in (RDFS.Class, OWL.Class)
        )
        has_other_targets = any(map(shapes.subjects, _UNSUPPORTED_TARGETS))
        has_custom_components = shapes.subjects(SH.parameter)
        self._is_usable = not (has_implicit_targets or has_other_targets or has_custom_components)

    def suspects(self, facts: Facts) -> list[tuple[Term, Value]] | None:
        """Return each pair of a shape and a node that may violate it, or None if everything must go to pyshacl."""
        if not self._is_usable:
            return None
        targeted = set()
        for fact in facts:
            for shape in self._shapes_by_property.get(fact.property, ()):
                targeted.add((shape, fact.subject))
            if fact.property == RDF.type:
                for shape in self._shapes_by_class.get(fact.value, ()):
                    targeted.add((shape, fact.subject))
            elif fact.property == RDFS.subClassOf:
                return None  # A subclass in the data widens the targets (SHACL §2.1.3.2).
        return [(shape, node) for shape, node in targeted if not self._checks[shape](node, facts)]

    def _compile_targeted(self, target: NamedNode) -> dict[Term, list[Term]]:
        """Compile the shapes that have this kind of target, and return them by the class or property targeted."""
        index: dict[Term, list[Term]] = {}
        for shape in self._shapes.subjects(target):
            self._checks[shape] = self._compile_shape(shape, ())
            for term in self._shapes.objects(shape, target):
                index.setdefault(term, []).append(shape)
        return index

    def _compile_shape(self, shape: Term, enclosing: tuple[Term, ...]) -> _Check:
        if shape in enclosing:
            return _unsupported
        path = self._shapes.one(shape, SH.path)
        constraints = {
            parameter: arguments
            for parameter, arguments in self._shapes.about(shape).items()
            if parameter in SH and parameter not in _NOT_CONSTRAINTS and not (path and parameter in _PATH_AND_COUNTS)
        }
        checks = [
            self._compile_constraint(shape, parameter, argument, (*enclosing, shape))
            for parameter, arguments in constraints.items()
            for argument in arguments
        ]
        if path is None:
            return lambda node, facts: all(check(node, facts) for check in checks)
        min_count = self._shapes.text(shape, SH.minCount, "0")
        max_count = self._shapes.text(shape, SH.maxCount, _NO_MAX_COUNT)
        # No more values can be of the qualified shape than there are values.
        max_qualified = self._shapes.text(shape, SH.qualifiedMaxCount, _NO_MAX_COUNT)
        if not isinstance(path, NamedNode) or not constraints.keys() <= _VALUE_CONSTRAINTS:
            return _unsupported
        if not (min_count.isdecimal() and max_count.isdecimal() and max_qualified.isdecimal()):
            return _unsupported
        return _property_check(path, int(min_count), min(int(max_count), int(max_qualified)), checks)

    def _compile_constraint(
        self, shape: Term, parameter: NamedNode, argument: Term, enclosing: tuple[Term, ...]
    ) -> _Check:
        if parameter in (SH.property, SH.node):
            return self._compile_shape(argument, enclosing)
        if parameter == SH["or"]:
            alternatives = [self._compile_shape(member, enclosing) for member in self._shapes.items(argument)]
            return lambda node, facts: any(check(node, facts) for check in alternatives)
        if parameter == SH.sparql:
            return self._compile_sparql(argument)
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
            return _pattern_check(argument.value, self._shapes.text(shape, SH.flags))
        if parameter == SH.minInclusive and is_well_formed(argument, XSD.integer):
            return lambda node, _: is_well_formed(node, XSD.integer) and int(node.value) >= int(argument.value)
        if parameter == SH.maxInclusive and is_well_formed(argument, XSD.integer):
            return lambda node, _: is_well_formed(node, XSD.integer) and int(node.value) <= int(argument.value)
        return _unsupported

    def _compile_sparql(self, constraint: Term) -> _Check:
        shapes = self._shapes
        query = shapes.text(constraint, SH.select)
        if not is_simple_query(query):
            return _unsupported
        prefixes = {
            shapes.text(declaration, SH.prefix): shapes.text(declaration, SH.namespace)
            for holder in shapes.objects(constraint, SH.prefixes)
            for declaration in shapes.objects(holder, SH.declare)
        }

        def finds_no_violation(node: Value, facts: Facts) -> bool:
            try:
                rows = facts.store.query(query, prefixes=prefixes, substitutions={_THIS: node})
            except (SyntaxError, RuntimeError, ValueError):
                return False
            return isinstance(rows, QuerySolutions) and next(rows, None) is None

        return finds_no_violation


def is_simple_query(query: str) -> bool:
    """Return whether Oxigraph can run a constraint's query with `$this` substituted."""
    return bool(_SIMPLE_QUERY.fullmatch(query)) and not _UNSUPPORTED_IN_SPARQL.search(query)


def _unsupported(_node: Value, _facts: Facts) -> bool:
    """Clear no node, so that pyshacl decides."""
    return False


def _property_check(path: NamedNode, min_count: int, max_count: int, value_checks: list[_Check]) -> _Check:
    def conforms(node: Value, facts: Facts) -> bool:
        found = facts.get(node, path)
        if not found:
            return min_count == 0
        if not min_count <= len(found) <= max_count:
            return False
        return all(check(fact.value, facts) for fact in found for check in value_checks)

    return conforms


def _pattern_check(pattern: str, flags: str) -> _Check:
    if flags not in ("", "i"):
        return _unsupported
    try:
        compiled = re.compile(pattern, re.IGNORECASE if flags else 0)
    except re.error:
        return _unsupported
    return lambda node, _: compiled.search(node.value) is not None


def is_well_formed(value: Term, datatype: Term) -> bool:
    """Return whether the value is certainly a valid literal of this datatype. Unusual spellings and types are not."""
    if not isinstance(value, Literal) or value.datatype != datatype:
        return False
    if datatype not in _LEXICAL_FORMS:
        return datatype == XSD.string
    pattern, parse = _LEXICAL_FORMS[datatype]
    try:
        parse(value.value)
    except ValueError:
        return False
    return pattern.fullmatch(value.value) is not None
