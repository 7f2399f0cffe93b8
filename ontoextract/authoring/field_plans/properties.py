"""Gather all that an ontology and its shapes say about one property of a class."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.kinds import AGENT, CHOICE, TEXT, Kind, kinds_of_ranges
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.authoring.field_plans.wording import label_words
from ontoextract.rdf.namespaces import EX, OWL, RDF, RDFS, SH, SKOS, XSD, local_name
from ontoextract.rdf.turtle import Term

_MAX_COUNTS = (SH.maxCount, OWL.maxCardinality, OWL.cardinality, OWL.maxQualifiedCardinality, OWL.qualifiedCardinality)
_MIN_COUNTS = (SH.minCount, OWL.minCardinality, OWL.minQualifiedCardinality)
_MAX_PATH_LENGTH = 4
_OPEN_VOCABULARIES = ("https://schema.org/", "http://schema.org/", "http://xmlns.com/foaf/0.1/")
"""These have a property `name` for anything, even if the user's files do not say so."""


@dataclass(frozen=True)
class Member:
    """One of the values that a property is limited to."""

    value: NamedNode | Literal
    labels: tuple[Literal, ...]
    codes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Property:
    """One key of a record, as the ontology describes it."""

    key: str
    path: tuple[NamedNode, ...]
    """The properties that lead from the record to the value. All but the last lead to a part."""
    part_classes: tuple[NamedNode | None, ...]
    labels: tuple[Literal, ...]
    definitions: tuple[Literal, ...]
    kind: Kind
    datatype: NamedNode | None
    members: tuple[Member, ...]
    many: bool | None
    """None if nothing says how many values it has."""
    pattern: str
    markup_names: tuple[str, ...]
    """The paths under which embedded markup gives it."""
    is_untyped: bool
    """Whether the ontology allows any text, so that the kind is only a guess from the labels."""
    currency: NamedNode | None = None
    """The property of its part that takes the currency of an amount."""


def read_property(schema: Schema, class_: Term, path: Sequence[NamedNode], shapes: list[Term]) -> Property:
    """Describe the last property of a path. If its values are resources, the path goes on to their name or amount."""
    *leading, iri = path
    labels, ranges = schema.labels(iri, *shapes), schema.ranges(class_, iri, shapes)
    kind, range_ = _kind_and_range(schema, iri, labels, ranges, shapes)
    members = _members(schema, iri, shapes, ranges, kind)
    # Markup is in another vocabulary's terms. Within one, a broader property means something else: sponsor, funder.
    own = iri.value.removesuffix(local_name(iri))
    aligned = (one for one in schema.ancestors(iri) if isinstance(one, NamedNode) and one not in RDFS)
    same = [local_name(iri), *(local_name(one) for one in aligned if not one.value.startswith(own))]
    found = Property(
        key=local_name(iri),
        path=tuple(path),
        part_classes=tuple(_first_class(schema, step) for step in leading),
        labels=tuple(labels),
        definitions=tuple(schema.definitions(*shapes, iri)),
        kind=CHOICE if members and not kind.members else kind,
        datatype=None if members else _datatype(range_, kind),
        members=members,
        many=_is_many(schema, iri, [*shapes, *schema.restrictions(class_, iri)]),
        pattern=next(iter(_patterns(schema, shapes)), ""),
        markup_names=tuple(".".join([*map(local_name, leading), name]) for name in dict.fromkeys(same)),
        is_untyped=not members and (range_ is None or local_name(range_) in TEXT.words("range")),
    )
    nested = schema.paths(schema.with_included(shapes))
    is_object = OWL.ObjectProperty in schema.triples.objects(iri, RDF.type) and kind.is_text
    is_part = nested or (not _is_literal(schema, range_, kind) if range_ else is_object)
    return _through_part(schema, found, range_, shapes) if is_part and not members else found


def _kind_and_range(
    schema: Schema, iri: NamedNode, labels: list[Literal], ranges: list[Term], shapes: list[Term]
) -> tuple[Kind, NamedNode | None]:
    named = [range_ for range_ in ranges if isinstance(range_, NamedNode) and range_ not in (OWL.Thing, RDFS.Resource)]
    kinds = kinds_of_ranges((local_name(range_), range_) for range_ in named) or kinds_of_ranges(
        (name, range_) for range_ in named for name in _class_names(schema, range_)
    )
    if not named and SH.IRI in schema.values(shapes, SH.nodeKind):
        return next(iter(kinds_of_ranges([(local_name(SH.IRI), iri)]))), None
    guessed = TEXT.refined(labels)
    if not kinds:
        by_class = TEXT.refined([label for range_ in named for label in schema.labels(range_)])
        return next((kind for kind in (by_class, guessed) if kind != TEXT), TEXT), next(iter(named), None)
    agents = [kind for kind in kinds if kind.is_agent]
    if len(agents) > 1:
        # A page does not say which of the two a name is, so the part gets a class only where a shape needs one.
        kind = guessed if guessed in agents else agents[0]
        is_needed = guessed in agents or schema.values(shapes, SH["or"], SH.xone)
        return (kind, kinds[kind]) if is_needed else (AGENT, OWL.Thing)
    kind, range_ = next(iter(kinds.items()))
    return kind.refined(labels), range_


def _class_names(schema: Schema, class_: NamedNode) -> Iterator[str]:
    """Yield the names of a class's ancestors, and the last words of their labels: "company" of "listed company"."""
    for ancestor in schema.ancestors(class_):
        if isinstance(ancestor, NamedNode):
            yield local_name(ancestor)
            yield from (word for label in schema.labels(ancestor) for word in label_words(label.value)[-1:])


def _is_literal(schema: Schema, range_: NamedNode, kind: Kind) -> bool:
    """Return whether a range is a datatype. schema.org's are classes, which only their names tell apart."""
    is_declared = RDFS.Datatype in schema.triples.objects(range_, RDF.type)
    if range_ in XSD or range_ in (RDFS.Literal, RDF.langString) or is_declared:
        return True
    is_open = range_.value.startswith(_OPEN_VOCABULARIES)
    return not kind.words("heldIn") or (is_open and local_name(range_) in ("Text", "Number", "Integer", "Float"))


def _datatype(range_: NamedNode | None, kind: Kind) -> NamedNode | None:
    if range_ and (range_ in XSD or range_ == RDF.langString):
        return range_
    return XSD.integer if range_ and local_name(range_) == "Integer" else kind.named(EX.datatype)


def _members(schema: Schema, iri: NamedNode, shapes: list[Term], ranges: list[Term], kind: Kind) -> tuple[Member, ...]:
    if kind.members:
        fixed = ((value, words) for value, words in kind.members if isinstance(value, Literal))
        return tuple(Member(value, tuple(map(Literal, words))) for value, words in fixed)
    values = schema.listed_members(shapes, ranges)
    # That an ontology names a few people or towns does not make them the only ones.
    names = ((name, one) for one in ranges if isinstance(one, NamedNode) for name in _class_names(schema, one))
    is_open = any(known != TEXT or _is_literal(schema, one, TEXT) for known, one in kinds_of_ranges(names).items())
    if not values and not is_open:
        values = schema.instances(iri, shapes, ranges)
    return tuple(
        Member(value, tuple(schema.labels(value)), tuple(code.value for code in schema.values([value], SKOS.notation)))
        if isinstance(value, NamedNode)
        else Member(value, (value,))
        for value in values
        if isinstance(value, NamedNode | Literal)
    )


def _is_many(schema: Schema, iri: NamedNode, constraints: list[Term]) -> bool | None:
    most, least = (
        [int(count.value) for count in schema.values(constraints, *links) if count.value.isdecimal()]
        for links in (_MAX_COUNTS, _MIN_COUNTS)
    )
    if OWL.FunctionalProperty in schema.triples.objects(iri, RDF.type) or 1 in most:
        return False
    return True if max([*most, *least], default=0) > 1 else None


def _patterns(schema: Schema, shapes: list[Term]) -> Iterator[str]:
    for shape in shapes:
        if pattern := schema.triples.text(shape, SH.pattern):
            yield f"(?i){pattern}" if "i" in schema.triples.text(shape, SH.flags) else pattern


def _first_class(schema: Schema, property_: NamedNode) -> NamedNode | None:
    return next((one for one in schema.ranges(OWL.Thing, property_, []) if isinstance(one, NamedNode)), None)


def _through_part(schema: Schema, outer: Property, class_: NamedNode | None, shapes: list[Term]) -> Property:
    """Extend a property's path to the property of its part that holds the name or the amount."""
    nested = schema.paths([*schema.with_included(shapes), *(schema.node_shapes(class_) if class_ else ())])
    declared = [path[0] for path in nested if len(path) == 1]
    declared += [one for one in (schema.own_properties(class_) if class_ else ()) if one not in declared]
    vocabulary = next((iri for iri in _OPEN_VOCABULARIES if (class_ or outer.path[-1]).value.startswith(iri)), "")
    if class_ == OWL.Thing:
        vocabulary, class_ = next((iri for iri in _OPEN_VOCABULARIES if outer.path[-1].value.startswith(iri)), ""), None

    def holder(names: list[str]) -> NamedNode | None:
        exact = (one for name in names for one in declared if local_name(one) == name)
        alike = (one for name in names for one in declared if label_words(local_name(one))[-1:] == [name])
        return next(exact, None) or next(alike, None)

    names, currencies = outer.kind.words("heldIn") or TEXT.words("heldIn"), outer.kind.words("currencyIn")
    inner = holder(names)
    if inner is None and nested and len(outer.path) < _MAX_PATH_LENGTH:
        path, inner_shapes = next(iter(nested.items()))
        deeper = read_property(schema, class_ or OWL.Thing, [*outer.path, *path], inner_shapes)
        classes = (*outer.part_classes, class_, *deeper.part_classes[len(outer.path) :])
        kept = replace(deeper, key=outer.key, labels=outer.labels, definitions=outer.definitions, many=outer.many)
        return replace(kept, part_classes=classes)
    inner = inner or (NamedNode(vocabulary + names[0]) if vocabulary else RDFS.label if outer.kind.is_text else None)
    inner = inner or (RDF.value if outer.datatype else RDFS.label)
    ranges = schema.ranges(class_ or OWL.Thing, inner, nested.get((inner,), []))
    datatypes = (one for one in ranges if isinstance(one, NamedNode) and (one in XSD or one == RDF.langString))
    return replace(
        outer,
        path=(*outer.path, inner),
        part_classes=(*outer.part_classes, class_),
        datatype=next(datatypes, outer.datatype),
        currency=holder(currencies) or (NamedNode(vocabulary + currencies[0]) if vocabulary and currencies else None),
    )
