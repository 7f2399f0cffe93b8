"""What a domain declares about the identity of each class."""

import re
from dataclasses import dataclass
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.graph.facts import REC, Facts, Value
from ontoextract.graph.model import Model
from ontoextract.knowledge.turtle import Term, Triples
from ontoextract.vocabulary import OWL, RDF

RECORD, OPAQUE = "{record}", "{opaque}"
_PLACEHOLDER = re.compile(r"\{([\w-]*):([\w-]+)\}")
_PLAIN = re.compile(r"(?:[\w/-]|\{record\}|\{opaque\})*", re.ASCII)

Template = tuple[str | NamedNode, ...]
"""Plain text, and the properties whose values go between."""


@dataclass(frozen=True)
class Rule:
    class_: Term | None
    keys: tuple[tuple[NamedNode, ...], ...] = ()
    shared: bool = False
    told_apart_by: tuple[NamedNode, ...] = ()
    paths: tuple[Template, ...] = ()
    left_out_of_path: frozenset[str] = frozenset()


class Rules:
    def __init__(self, model: Model) -> None:
        self.model = model
        declarations = model.declarations
        classes = {*declarations.subjects(REC["keys"]), *declarations.subjects(REC.paths)}
        self._rules = {class_: _compile(class_, declarations) for class_ in classes}
        self._for_classes = cache(self._look_up)
        self._single_valued = cache(model.shapes.single_valued)
        self._functional = set(model.ontology.triples.subjects(RDF.type, OWL.FunctionalProperty))

    def of(self, facts: Facts, node: Value) -> Rule:
        """The rule of the node's most specific class that has one."""
        return self._for_classes(tuple(facts.classes(node)))

    def _look_up(self, classes: tuple[Value, ...]) -> Rule:
        ruled = self.model.ontology.most_specific(class_ for class_ in classes if class_ in self._rules)
        return self._rules[ruled] if ruled else Rule(self.model.ontology.most_specific(classes))

    def is_single_valued(self, classes: list[Value], property_: NamedNode) -> bool:
        return property_ in self._functional or any(property_ in self._single_valued(class_) for class_ in classes)


@cache
def load_rules(model: Model) -> Rules:
    return Rules(model)


def _compile(class_: Term, declarations: Triples) -> Rule:
    def properties(terms: list[Term]) -> tuple[NamedNode, ...]:
        return tuple(term for term in terms if isinstance(term, NamedNode))

    keys = [declarations.items(key) for key in declarations.items(declarations.one(class_, REC["keys"]))]
    if not all(key and len(properties(key)) == len(key) for key in keys):
        raise declarations.mistake(class_, "needs rec:keys to be a list of lists of properties")
    paths = declarations.items(declarations.one(class_, REC.paths))
    return Rule(
        class_=class_,
        keys=tuple(map(properties, keys)),
        shared=declarations.text(class_, REC.shared) == "true",
        told_apart_by=properties(declarations.objects(class_, REC.toldApartBy)),
        paths=tuple(_template(path.value, class_, declarations) for path in paths),
        left_out_of_path=frozenset(value.value for value in declarations.objects(class_, REC.leftOutOfPath)),
    )


def _template(text: str, class_: Term, declarations: Triples) -> Template:
    pieces = _PLACEHOLDER.split(text)
    plain, prefixes, names = pieces[::3], pieces[1::3], pieces[2::3]
    known = all(prefix in declarations.prefixes for prefix in prefixes)
    if not known or not all(map(_PLAIN.fullmatch, plain)) or not text or text.startswith(("/", "source/")):
        raise declarations.mistake(class_, f"has a path that cannot be used: '{text}'")
    template: list[str | NamedNode] = [plain[0]]
    for prefix, name, after in zip(prefixes, names, plain[1:], strict=True):
        template += [NamedNode(declarations.prefixes[prefix] + name), after]
    return tuple(template)
