"""What a domain declares about the identity of each class: when two nodes are the same thing, and how it is named."""

import re
from dataclasses import dataclass, field
from functools import cache, cached_property

from pyoxigraph import BlankNode, NamedNode

from ontoextract.domain.graph.comparators import Comparator, Comparators, compile_comparator, read_number
from ontoextract.domain.graph.naming_rules import NamingRule, compile_naming_rule
from ontoextract.domain.graph.ontology import Ontology
from ontoextract.domain.graph.shapes import Shapes
from ontoextract.domain.graph.site_rules import SiteRule, compile_site_rule
from ontoextract.rdf.facts import Facts, Value
from ontoextract.rdf.namespaces import OWL, RDF, REC
from ontoextract.rdf.turtle import Term, Triples

RECORD = "{record}"
"""In a path template, the path of the record that holds the node."""
OPAQUE = "{opaque}"
"""In a path template, an identifier that reveals nothing."""
_PLACEHOLDER = re.compile(r"\{([\w-]*):([\w-]+)\}")
_PLAIN_TEXT = re.compile(r"(?:[\w/-]|\{record\}|\{opaque\})*", re.ASCII)
_RESERVED_PATHS = ("/", "source/", "join/", "correction/", "search/")

PathTemplate = tuple[str | NamedNode, ...]
"""Pieces of plain text, and between them the properties whose values are inserted."""


@dataclass(frozen=True, eq=False)
class MatchRule:
    """One way in which two records can be found to describe the same entity."""

    equal: Comparators = ()
    same_site: bool = False
    agrees: Comparators = ()
    only_for_details: bool = False
    not_for_listed: bool = False
    from_own_list: bool = False
    else_nothing: bool = False
    without: Comparators = ()
    """If given, the rule only matches a record that has none of these values to one that has some."""
    vetoes: tuple[Comparators, ...] = ()
    """Its own vetoes, and those of its class. A veto applies when all of its comparators differ."""

    @property
    def is_one_way(self) -> bool:
        """Whether it may hold from one record to another and not back."""
        return self.from_own_list or bool(self.without)


@dataclass(frozen=True)
class ReferenceRule:
    """Links an entity by `property` to another whose values for `theirs` equal its own for `ours`."""

    property: NamedNode
    ours: Comparators
    theirs: Comparators


@dataclass(frozen=True)
class LocationRule:
    """The properties by which a place is looked up in the gazetteer, and when its name is beyond doubt."""

    town: NamedNode
    country: NamedNode
    entry: NamedNode
    larger_by: float
    min_population: float


@dataclass(frozen=True)
class Authority:
    """An external registry of identifiers."""

    name: str
    pattern: re.Pattern[str]
    template: str

    def iri(self, identifier: str) -> str | None:
        """Return the IRI for an identifier as a user wrote it, or None if it is not one of this registry's."""
        match = self.pattern.fullmatch(identifier)
        return self.template.replace("{}", match[1]) if match else None


@dataclass(frozen=True, eq=False)
class IdentityRule:
    """The declarations for one class. `shapes/record.ttl` defines the term behind each attribute."""

    class_: Term | None
    matches: tuple[MatchRule, ...] = ()
    vetoes: tuple[Comparators, ...] = ()
    keys: tuple[Comparators, ...] = ()
    shared: bool = False
    shared_by: Comparators = ()
    main_value: NamedNode | None = None
    former_value: NamedNode | None = None
    wording: tuple[NamedNode, ...] = ()
    gathers: tuple[NamedNode, ...] = ()
    makeshifts: tuple[NamedNode, ...] = ()
    summary: Comparators = ()
    personal_name: NamedNode | None = None
    joined_by: NamedNode | None = None
    references: tuple[ReferenceRule, ...] = ()
    authorities: tuple[Authority, ...] = ()
    defaults: dict[NamedNode, list[Term]] = field(default_factory=dict)
    paths: tuple[PathTemplate, ...] = ()
    left_out_of_path: frozenset[str] = frozenset()
    site: SiteRule | None = None
    variants: tuple[MatchRule, ...] = ()
    location: LocationRule | None = None
    naming: NamingRule | None = None

    @cached_property
    def comparators(self) -> set[Comparator]:
        """Every comparator that the vetoes, the match rules and the site rule use."""
        groups = [*self.vetoes, tuple(self.site.comparators()) if self.site else ()]
        for match in self.matches:
            groups += (match.equal, match.agrees, match.without, *match.vetoes)
        return {comparator for group in groups for comparator in group}

    @cached_property
    def spelling_comparators(self) -> dict[NamedNode, Comparators]:
        """Those of the comparators that tell whether two texts spell one value of a property."""
        found: dict[NamedNode, Comparators] = {}
        for comparator in self.comparators:
            if len(comparator.path) == 1 and comparator.compares_spellings:
                found[comparator.path[0]] = (*found.get(comparator.path[0], ()), comparator)
        return found

    @cached_property
    def key_names(self) -> list[tuple[str, ...]]:
        """The names of the comparators in each `rec:equal`, without repeats. Each makes a blocking key."""
        return list(dict.fromkeys(tuple(one.name for one in match.equal) for match in self.matches if match.equal))


class IdentityRules:
    """The identity rules of all of a domain's classes."""

    def __init__(self, shapes: Shapes, ontology: Ontology) -> None:
        self._ontology = ontology
        triples = shapes.triples
        classes = (
            class_ for term in (REC["keys"], REC.matches, REC.paths, REC.site) for class_ in triples.subjects(term)
        )
        self.by_class = {class_: _RuleCompiler(class_, triples).rule(ontology) for class_ in classes}
        self.for_classes = cache(self._for_classes)
        self._single_valued = cache(shapes.single_valued)
        self._functional = set(ontology.triples.subjects(RDF.type, OWL.FunctionalProperty))

    def rule_for(self, facts: Facts, node: Value) -> IdentityRule:
        """Return the rule of the node's most specific class that has one, or else an empty rule."""
        return self.for_classes(tuple(facts.classes(node)))

    def is_single_valued(self, classes: list[Value], property_: NamedNode) -> bool:
        """Return whether the ontology or the shapes allow a node of these classes only one value of the property."""
        return property_ in self._functional or any(property_ in self._single_valued(class_) for class_ in classes)

    def _for_classes(self, classes: tuple[Value, ...]) -> IdentityRule:
        if class_ := self._ontology.most_specific(class_ for class_ in classes if class_ in self.by_class):
            return self.by_class[class_]
        return IdentityRule(self._ontology.most_specific(classes))


class _RuleCompiler:
    """Compiles the declarations of one class, which its error messages name."""

    def __init__(self, class_: Term, triples: Triples) -> None:
        self._class = class_
        self._triples = triples

    def rule(self, ontology: Ontology) -> IdentityRule:
        class_, triples = self._class, self._triples
        keys = self._comparator_lists(self._list(REC["keys"]), "keys")
        vetoes = self._comparator_lists(triples.objects(class_, REC.veto), "vetoes")
        matches = [self._match(node, vetoes) for node in self._list(REC.matches)]
        matches += (MatchRule(equal=key, vetoes=vetoes) for key in keys)
        site, naming = triples.named(class_, REC.site), triples.one(class_, REC.namedBy)
        return IdentityRule(
            class_=class_,
            site=compile_site_rule(triples, site) if site else None,
            naming=compile_naming_rule(triples, naming, ontology.triples) if naming else None,
            matches=tuple(matches),
            variants=tuple(self._match(node, ()) for node in self._list(REC.variants)),
            location=next(map(self._location, triples.objects(class_, REC.located)), None),
            vetoes=vetoes,
            keys=keys,
            shared=triples.is_true(class_, REC.shared),
            shared_by=self._comparators(self._list(REC.sharedBy)),
            main_value=triples.named(class_, REC.mainValue),
            former_value=triples.named(class_, REC.formerValue),
            wording=self._iris(REC.wording),
            gathers=self._iris(REC.gathers),
            makeshifts=self._iris(REC.makeshift),
            summary=self._comparators(self._list(REC.summary)),
            references=tuple(map(self._reference, triples.objects(class_, REC.refers))),
            joined_by=triples.named(class_, REC.joinedBy),
            personal_name=triples.named(class_, REC.personalName),
            authorities=tuple(map(self._authority, self._iris(REC.identifiedIn))),
            defaults=triples.about(triples.one(class_, REC.defaults) or BlankNode()),
            paths=tuple(self._path_template(path.value) for path in self._list(REC.paths)),
            left_out_of_path=frozenset(value.value for value in triples.objects(class_, REC.leftOutOfPath)),
        )

    def _iris(self, predicate: NamedNode) -> tuple[NamedNode, ...]:
        return tuple(term for term in self._triples.objects(self._class, predicate) if isinstance(term, NamedNode))

    def _list(self, predicate: NamedNode) -> list[Term]:
        return self._triples.items(self._triples.one(self._class, predicate))

    def _match(self, node: Term, class_vetoes: tuple[Comparators, ...]) -> MatchRule:
        triples = self._triples
        match = MatchRule(
            equal=self._comparators(triples.objects(node, REC.equal)),
            same_site=triples.is_true(node, REC.sameSite),
            agrees=self._comparators(triples.objects(node, REC.agrees)),
            only_for_details=triples.is_true(node, REC.onlyForDetails),
            not_for_listed=triples.is_true(node, REC.notForListed),
            from_own_list=triples.is_true(node, REC.fromOwnList),
            else_nothing=triples.is_true(node, REC.elseNothing),
            without=self._comparators(triples.objects(node, REC.without)),
            vetoes=(*class_vetoes, *self._comparator_lists(triples.objects(node, REC.unless), "vetoes")),
        )
        if bool(match.equal) == match.same_site:
            raise triples.mistake(self._class, "needs either rec:equal or rec:sameSite in each match")
        return match

    def _location(self, node: Term) -> LocationRule:
        triples = self._triples
        town, country, entry = (triples.named(node, term) for term in (REC.town, REC.country, REC.gazetteerEntry))
        if not (town and country and entry):
            raise triples.mistake(self._class, "needs rec:town, rec:country and rec:gazetteerEntry in rec:located")
        larger_by, min_population = (read_number(triples, node, term) for term in (REC.largerBy, REC.minPopulation))
        return LocationRule(town, country, entry, larger_by, min_population)

    def _reference(self, node: Term) -> ReferenceRule:
        # A missing side is replaced by the node itself, which is no list and so is reported.
        sides = [self._triples.one(node, side) or node for side in (REC.ours, REC.theirs)]
        ours, theirs = self._comparator_lists(sides, "references' sides")
        property_ = self._triples.named(node, REC.by)
        if property_ is None:
            raise self._triples.mistake(self._class, "needs rec:by in each reference")
        return ReferenceRule(property_, ours, theirs)

    def _comparator_lists(self, heads: list[Term], what: str) -> tuple[Comparators, ...]:
        lists = tuple(self._comparators(self._triples.items(head)) for head in heads)
        if not all(lists):
            raise self._triples.mistake(self._class, f"needs each of its {what} to be a list of properties or aspects")
        return lists

    def _comparators(self, terms: list[Term]) -> Comparators:
        return tuple(compile_comparator(self._triples, term, self._class) for term in terms)

    def _authority(self, term: Term) -> Authority:
        triples = self._triples
        try:
            pattern = re.compile(triples.text(term, REC.pattern), re.ASCII)
        except re.error as error:
            raise triples.mistake(term, f"has a broken rec:pattern: {error}") from error
        template = triples.text(term, REC.iri)
        if pattern.groups != 1 or "{}" not in template:
            raise triples.mistake(term, "needs a rec:pattern with one group, and a rec:iri with {}")
        return Authority(triples.text(term, REC.key), pattern, template)

    def _path_template(self, text: str) -> PathTemplate:
        namespaces = self._triples.prefixes
        pieces = _PLACEHOLDER.split(text)
        plain_texts, prefixes, names = pieces[::3], pieces[1::3], pieces[2::3]
        is_valid = all(prefix in namespaces for prefix in prefixes) and all(map(_PLAIN_TEXT.fullmatch, plain_texts))
        if not is_valid or not text or text.startswith(_RESERVED_PATHS):
            raise self._triples.mistake(self._class, f"has a path that cannot be used: '{text}'")
        template: list[str | NamedNode] = [plain_texts[0]]
        for prefix, name, following in zip(prefixes, names, plain_texts[1:], strict=True):
            template += [NamedNode(namespaces[prefix] + name), following]
        return tuple(template)
