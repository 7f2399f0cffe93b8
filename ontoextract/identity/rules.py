"""What a domain declares about the identity of each class. shapes/record.ttl defines the terms."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from pyoxigraph import BlankNode, NamedNode

from ontoextract.claims.model import Model
from ontoextract.common.text import words
from ontoextract.identity.aspects import Aspect
from ontoextract.rdf.facts import REC, Facts, Value
from ontoextract.rdf.namespaces import OWL, RDF
from ontoextract.rdf.turtle import Term, Triples

RECORD, OPAQUE = "{record}", "{opaque}"
_PLACEHOLDER = re.compile(r"\{([\w-]*):([\w-]+)\}")
_PLAIN = re.compile(r"(?:[\w/-]|\{record\}|\{opaque\})*", re.ASCII)
_RESERVED_PATHS = ("/", "source/", "join/", "correction/", "search/")

Template = tuple[str | NamedNode, ...]
"""Plain text, and the properties whose values go between."""
Aspects = tuple[Aspect, ...]


@dataclass(frozen=True, eq=False)
class Match:
    equal: Aspects = ()
    same_site: bool = False
    agrees: Aspects = ()
    only_for_details: bool = False
    without: Aspects = ()
    """If any, it only leads a record that has none of these to one that has some."""
    vetoes: tuple[Aspects, ...] = ()
    """Its own, and those of its class."""


@dataclass(frozen=True)
class Reference:
    property: NamedNode
    ours: Aspects
    theirs: Aspects


@dataclass(frozen=True)
class Authority:
    name: str
    pattern: re.Pattern[str]
    template: str

    def iri(self, written: str) -> str | None:
        found = self.pattern.fullmatch(written)
        return self.template.replace("{}", found[1]) if found else None


@dataclass(frozen=True, eq=False)
class Rule:
    class_: Term | None
    matches: tuple[Match, ...] = ()
    vetoes: tuple[Aspects, ...] = ()
    keys: tuple[Aspects, ...] = ()
    shared: bool = False
    shared_by: Aspects = ()
    main_value: NamedNode | None = None
    former_value: NamedNode | None = None
    wording: tuple[NamedNode, ...] = ()
    makeshifts: tuple[NamedNode, ...] = ()
    summary: Aspects = ()
    personal_name: NamedNode | None = None
    joined_by: NamedNode | None = None
    references: tuple[Reference, ...] = ()
    authorities: tuple[Authority, ...] = ()
    defaults: dict[NamedNode, list[Term]] = field(default_factory=dict)
    paths: tuple[Template, ...] = ()
    left_out_of_path: frozenset[str] = frozenset()

    @cached_property
    def aspects(self) -> set[Aspect]:
        """All by which two records are compared."""
        lists = [*self.vetoes, *(it for m in self.matches for it in (m.equal, m.agrees, m.without, *m.vetoes))]
        return {aspect for aspects in lists for aspect in aspects}


class Rules:
    def __init__(self, model: Model) -> None:
        self.model = model
        declarations = model.declarations
        classes = (class_ for mark in (REC["keys"], REC.matches, REC.paths) for class_ in declarations.subjects(mark))
        self.by_class = {class_: _compile(class_, declarations) for class_ in classes}
        self.for_classes = cache(self._look_up)
        self._single_valued = cache(model.shapes.single_valued)
        self._functional = set(model.ontology.triples.subjects(RDF.type, OWL.FunctionalProperty))

    def of(self, facts: Facts, node: Value) -> Rule:
        """The rule of the node's most specific class that has one."""
        return self.for_classes(tuple(facts.classes(node)))

    def _look_up(self, classes: tuple[Value, ...]) -> Rule:
        ruled = self.model.ontology.most_specific(class_ for class_ in classes if class_ in self.by_class)
        return self.by_class[ruled] if ruled else Rule(self.model.ontology.most_specific(classes))

    def is_single_valued(self, classes: list[Value], property_: NamedNode) -> bool:
        return property_ in self._functional or any(property_ in self._single_valued(class_) for class_ in classes)


@cache
def load_rules(model: Model) -> Rules:
    return Rules(model)


def _compile(class_: Term, declarations: Triples) -> Rule:
    def named(mark: NamedNode) -> tuple[NamedNode, ...]:
        return tuple(term for term in declarations.objects(class_, mark) if isinstance(term, NamedNode))

    def listed(mark: NamedNode) -> list[Term]:
        return declarations.items(declarations.one(class_, mark))

    def aspects(terms: list[Term]) -> Aspects:
        return tuple(_aspect(term, class_, declarations) for term in terms)

    def lists(heads: list[Term], what: str) -> tuple[Aspects, ...]:
        found = tuple(aspects(declarations.items(head)) for head in heads)
        if not all(found):
            raise declarations.mistake(class_, f"needs each of its {what} to be a list of properties or aspects")
        return found

    def match(node: Term) -> Match:
        found = Match(
            equal=aspects(declarations.objects(node, REC.equal)),
            same_site=declarations.text(node, REC.sameSite) == "true",
            agrees=aspects(declarations.objects(node, REC.agrees)),
            only_for_details=declarations.text(node, REC.onlyForDetails) == "true",
            without=aspects(declarations.objects(node, REC.without)),
            vetoes=(*vetoes, *lists(declarations.objects(node, REC.unless), "vetoes")),
        )
        if bool(found.equal) == found.same_site:
            raise declarations.mistake(class_, "needs either rec:equal or rec:sameSite in each match")
        return found

    def reference(node: Term) -> Reference:
        ours, theirs = lists([declarations.one(node, it) or node for it in (REC.ours, REC.theirs)], "references' sides")
        if not (property_ := declarations.named(node, REC.by)):
            raise declarations.mistake(class_, "needs rec:by in each reference")
        return Reference(property_, ours, theirs)

    keys, vetoes = lists(listed(REC["keys"]), "keys"), lists(declarations.objects(class_, REC.veto), "vetoes")
    return Rule(
        class_=class_,
        matches=(*map(match, listed(REC.matches)), *(Match(key, vetoes=vetoes) for key in keys)),
        vetoes=vetoes,
        keys=keys,
        shared=declarations.text(class_, REC.shared) == "true",
        shared_by=aspects(listed(REC.sharedBy)),
        main_value=declarations.named(class_, REC.mainValue),
        former_value=declarations.named(class_, REC.formerValue),
        wording=named(REC.wording),
        makeshifts=named(REC.makeshift),
        summary=aspects(listed(REC.summary)),
        references=tuple(map(reference, declarations.objects(class_, REC.refers))),
        joined_by=declarations.named(class_, REC.joinedBy),
        personal_name=declarations.named(class_, REC.personalName),
        authorities=tuple(_authority(term, declarations) for term in named(REC.identifiedIn)),
        defaults=declarations.about(declarations.one(class_, REC.defaults) or BlankNode()),
        paths=tuple(_path(path.value, class_, declarations) for path in listed(REC.paths)),
        left_out_of_path=frozenset(value.value for value in declarations.objects(class_, REC.leftOutOfPath)),
    )


def _aspect(term: Term, class_: Term, declarations: Triples) -> Aspect:
    head = declarations.one(term, REC.path) or term
    steps = declarations.items(head) or [head]
    path = tuple(step for step in steps if isinstance(step, NamedNode))
    method = declarations.one(term, REC.comparedBy)
    if len(path) != len(steps) or method not in (None, REC.Letters, REC.Words, REC.Years, REC.Address):
        raise declarations.mistake(class_, f"has an aspect that cannot be used: {declarations.short(term)}")
    return Aspect(
        name=declarations.short(term) if isinstance(term, NamedNode) else "/".join(map(declarations.short, path)),
        path=path,
        method=method if isinstance(method, NamedNode) else None,
        ignored=frozenset(word for text in declarations.objects(term, REC.ignores) for word in words(text.value)),
        of_holder=declarations.text(term, REC.ofHolder) == "true",
    )


def _authority(term: Term, declarations: Triples) -> Authority:
    try:
        pattern = re.compile(declarations.text(term, REC.pattern), re.ASCII)
    except re.error as error:
        raise declarations.mistake(term, f"has a broken rec:pattern: {error}") from error
    if pattern.groups != 1 or "{}" not in declarations.text(term, REC.iri):
        raise declarations.mistake(term, "needs a rec:pattern with one group, and a rec:iri with {}")
    return Authority(declarations.text(term, REC.key), pattern, declarations.text(term, REC.iri))


def _path(text: str, class_: Term, declarations: Triples) -> Template:
    pieces = _PLACEHOLDER.split(text)
    plain, prefixes, names = pieces[::3], pieces[1::3], pieces[2::3]
    known = all(prefix in declarations.prefixes for prefix in prefixes)
    if not known or not all(map(_PLAIN.fullmatch, plain)) or not text or text.startswith(_RESERVED_PATHS):
        raise declarations.mistake(class_, f"has a path that cannot be used: '{text}'")
    template: list[str | NamedNode] = [plain[0]]
    for prefix, name, after in zip(prefixes, names, plain[1:], strict=True):
        template += [NamedNode(declarations.prefixes[prefix] + name), after]
    return tuple(template)
