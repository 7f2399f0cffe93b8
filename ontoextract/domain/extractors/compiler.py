"""Compile single data extractors, wrappers and cases into the classes of `declarations`."""

from pyoxigraph import BlankNode, Literal, NamedNode, QueryTriples, Store

from ontoextract.domain.extractors.declarations import (
    Alone,
    Anchor,
    Between,
    Call,
    CallArguments,
    Case,
    Completed,
    DataExtractor,
    Detail,
    Facet,
    Field,
    InformationExtractor,
    Labelled,
    Relation,
    Rule,
    Selector,
    Slot,
    Template,
    Wrapper,
)
from ontoextract.domain.extractors.signals import Resource
from ontoextract.rdf.namespaces import EX, FACET, RDF, local_name
from ontoextract.rdf.turtle import Term, Triples

_DEFAULT_DISTANCE = 200
_ANCHOR_SIDES = (EX.before, EX.after, EX.around)


def compile_data_extractor(resource: Resource) -> DataExtractor:
    iri, triples = resource.iri, resource.triples
    requirements, datatype = resource.requirements(), resource.optional(EX.datatype)
    selector = Selector(triples.text(iri, EX.css) or None, triples.text(iri, EX.xpath) or None)
    if (pattern := triples.one(iri, EX.pattern)) is not None:
        return DataExtractor(iri, resource.pattern(pattern), requirements, datatype)
    if triples.one(iri, EX.function) is not None:
        return DataExtractor(iri, _call(resource), requirements, datatype)
    if selector.css or selector.xpath:
        return DataExtractor(iri, selector, requirements, datatype)
    if finders := resource.iris(EX.anyOf):
        return DataExtractor(iri, finders, requirements, datatype)
    raise resource.mistake("needs one of ex:pattern, ex:function, ex:css, ex:xpath and ex:anyOf")


def compile_wrapper(resource: Resource) -> Wrapper:
    """Compile a wrapper with its fields, their extractors, and its rules. The fields stay in their written order."""
    members = resource.referrers(EX.wrapper)
    return Wrapper(
        iri=resource.iri,
        class_=resource.required(EX.extracts),
        kinds=frozenset(resource.iris(EX.reads)),
        margin=resource.number(resource.iri, EX.margin, 0),
        fields=tuple(_field(member) for member in members if member.is_a(EX.Field)),
        rules=tuple(_rule(member) for member in members if member.is_a(EX.Rule)),
        requirements=resource.requirements(),
        entry_marks=resource.iris(EX.entryMark),
        entry_openers=resource.iris(EX.entryOpener),
        fewest_entries=resource.count(resource.iri, EX.fewestEntries, 1),
        lead=resource.number(resource.iri, EX.lead, 0),
    )


def compile_case(resource: Resource) -> Case:
    return Case(
        iri=resource.iri,
        score=resource.score(0),
        caution=resource.number(resource.iri, EX.caution, 0),
        kind=resource.required(EX.concludes),
        signals=resource.signals(),
    )


def _call(resource: Resource) -> Call:
    triples = resource.triples
    arguments = CallArguments(resource.mistake)
    for node in triples.objects(resource.iri, EX.argument):
        finder = triples.named(node, EX.finder)
        if finder is None:
            raise resource.mistake("has an argument without ex:finder")
        arguments[triples.text(node, EX.name)] = finder
    return Call(triples.text(resource.iri, EX.function), arguments)


def _field(resource: Resource) -> Field:
    iri, triples = resource.iri, resource.triples
    property_ = resource.required(EX.property)
    key = [_slot(triples, term) for term in resource.values(EX.key)]
    if None in key:
        raise resource.mistake("has a key that is neither a facet nor an ex:Detail")
    template_nodes = triples.objects(iri, EX.states)
    value = _template(triples, template_nodes) if template_nodes else Facet("value")
    return Field(
        iri=iri,
        property=property_,
        template=Template(((property_, value),)),
        extractors=tuple(map(_information_extractor, resource.referrers(EX.fills))),
        signals=resource.signals(),
        label_cues=resource.iris(EX.labelledBy),
        anchors=tuple(_anchor(resource, node) for node in resource.values(EX.anchor)),
        key=tuple(filter(None, key)),
        order=tuple(term for term in resource.values(EX.order) if isinstance(term, NamedNode | Literal)),
        openers=tuple(term for term in resource.values(EX.opensSequence) if isinstance(term, NamedNode | Literal)),
        disorder_weight=resource.number(iri, EX.disorderWeight, 0),
        scatter_weight=resource.number(iri, EX.scatterWeight, 0),
        revises_when=resource.conditions(EX.revisesWhen),
        corrects_when=resource.conditions(EX.correctsWhen),
        gathers=frozenset(term for term in resource.values(EX.gathers) if isinstance(term, NamedNode)),
        datatype=resource.optional(EX.datatype),
        competes_with=frozenset(resource.iris(EX.competesWith)),
        differs_from=frozenset(resource.iris(EX.differsFrom)),
    )


def _information_extractor(resource: Resource) -> InformationExtractor:
    iri, triples = resource.iri, resource.triples
    named_block = triples.one(iri, EX.namedBlock)
    constant_facets = {
        local_name(facet): value
        for node in triples.objects(iri, EX.sets)
        for facet, values in triples.about(node).items()
        for value in values
        if not isinstance(value, BlankNode)
    }
    return InformationExtractor(
        iri=iri,
        relation=_relation(resource),
        score=resource.score(1),
        caution=resource.number(iri, EX.caution, 0),
        signals=resource.signals(),
        requirements=resource.requirements(),
        named_block=None if named_block is None else resource.pattern(named_block),
        facet=_facet_name(resource),
        sets=constant_facets,
    )


def _relation(resource: Resource) -> Relation:
    distance = resource.count(resource.iri, EX.distance, _DEFAULT_DISTANCE)
    if opener := resource.optional(EX.opener):
        return Between(opener, resource.required(EX.closer), distance)
    if resource.triples.one(resource.iri, EX.function) is not None:
        return Completed(resource.required(EX.context), _call(resource))
    if context := resource.optional(EX.context):
        return Labelled(context, resource.required(EX.datum), distance)
    return Alone(resource.required(EX.datum))


def _facet_name(resource: Resource) -> str:
    return local_name(resource.optional(EX.facet) or FACET.value)


def _template(triples: Triples, nodes: list[Term]) -> Template:
    statements: list[tuple[NamedNode, Slot | Template | NamedNode | Literal]] = []
    for node in nodes:
        for predicate, values in triples.about(node).items():
            for value in values:
                if isinstance(value, BlankNode):
                    statements.append((predicate, _template(triples, [value])))
                else:
                    statements.append((predicate, _slot(triples, value) or value))
    return Template(tuple(statements))


def _slot(triples: Triples, term: Term) -> Slot | None:
    """Return the facet or detail that a term names, or None if it is a constant."""
    if not isinstance(term, NamedNode):
        return None
    if term in FACET:
        return Facet(local_name(term))
    resource = Resource(triples, term)
    return _detail(resource) if resource.is_a(EX.Detail) else None


def _detail(resource: Resource, referrers: tuple[NamedNode, ...] = ()) -> Detail:
    """Compile a detail. `referrers` are the details through which it was reached."""
    triples, iri = resource.triples, resource.iri
    if not resource.is_a(EX.Detail):
        raise triples.mistake(referrers[-1], f"uses {triples.short(iri)}, which is not an ex:Detail")
    if iri in referrers:
        raise resource.mistake("refers to itself")
    scopes = resource.iris(EX.scope)
    for scope in scopes:
        if EX.Scope not in triples.objects(scope, RDF.type):
            raise resource.mistake(f"has an unknown scope: {triples.short(scope)}")
    default, qualifier = triples.one(iri, EX.default), resource.optional(EX.qualifiedBy)
    path = (*referrers, iri)
    return Detail(
        iri=iri,
        finders=resource.iris(EX.datum),
        scopes=tuple(map(local_name, scopes)),
        facet=_facet_name(resource),
        default=None if isinstance(default, BlankNode) else default,
        requirements=resource.requirements(),
        fallbacks=tuple(_detail(Resource(triples, other), path) for other in resource.iris(EX.otherwise)),
        qualifier=_detail(Resource(triples, qualifier), path) if qualifier else None,
    )


def _anchor(resource: Resource, node: Term) -> Anchor:
    for side in _ANCHOR_SIDES:
        if finder := resource.triples.named(node, side):
            return Anchor(local_name(side), finder, int(resource.number(node, EX.slackDays, 0)))
    raise resource.mistake("has an anchor without ex:before, ex:after or ex:around")


def _rule(resource: Resource) -> Rule:
    prefixes = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in resource.triples.prefixes.items())
    construct = f"{prefixes} {resource.triples.text(resource.iri, EX.construct)}"
    try:
        results = Store().query(construct)
    except SyntaxError as error:
        raise resource.mistake(f"has broken SPARQL: {str(error).splitlines()[0]}") from None
    if not isinstance(results, QueryTriples):
        raise resource.mistake("needs a CONSTRUCT query")
    return Rule(resource.iri, construct, resource.iris(EX.basis), resource.requirements())
