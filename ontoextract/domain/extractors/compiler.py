"""From triples to the classes of `model`, naming the file and term of each mistake."""

from functools import partial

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

DEFAULT_DISTANCE = 200
_SIDES = {EX.before: "before", EX.after: "after", EX.around: "around"}


def compile_data_extractor(it: Resource) -> DataExtractor:
    triples = it.triples
    rest = it.requirements(), it.optional(EX.datatype)
    selector = Selector(triples.text(it.iri, EX.css) or None, triples.text(it.iri, EX.xpath) or None)
    if (pattern := triples.one(it.iri, EX.pattern)) is not None:
        return DataExtractor(it.iri, it.pattern(pattern), *rest)
    if triples.one(it.iri, EX.function) is not None:
        return DataExtractor(it.iri, _call(it), *rest)
    if selector.css or selector.xpath:
        return DataExtractor(it.iri, selector, *rest)
    if finders := it.iris(EX.anyOf):
        return DataExtractor(it.iri, finders, *rest)
    raise triples.mistake(it.iri, "needs one of ex:pattern, ex:function, ex:css, ex:xpath and ex:anyOf")


def _call(it: Resource) -> Call:
    arguments = CallArguments(partial(it.triples.mistake, it.iri))
    for node in it.triples.objects(it.iri, EX.argument):
        finder = it.triples.one(node, EX.finder)
        if not isinstance(finder, NamedNode):
            raise it.triples.mistake(it.iri, "has an argument without ex:finder")
        arguments[it.triples.text(node, EX.name)] = finder
    return Call(it.triples.text(it.iri, EX.function), arguments)


def _relation(it: Resource) -> Relation:
    distance = it.count(it.iri, EX.distance, DEFAULT_DISTANCE)
    if opener := it.optional(EX.opener):
        return Between(opener, it.required(EX.closer), distance)
    if it.triples.one(it.iri, EX.function) is not None:
        return Completed(it.required(EX.context), _call(it))
    if context := it.optional(EX.context):
        return Labelled(context, it.required(EX.datum), distance)
    return Alone(it.required(EX.datum))


def _information_extractor(it: Resource) -> InformationExtractor:
    named_block = it.triples.one(it.iri, EX.namedBlock)
    sets = {
        local_name(facet): value
        for node in it.triples.objects(it.iri, EX.sets)
        for facet, values in it.triples.about(node).items()
        for value in values
        if not isinstance(value, BlankNode)
    }
    return InformationExtractor(
        it.iri,
        _relation(it),
        score=it.number(it.iri, EX.score, 1),
        caution=it.number(it.iri, EX.caution, 0),
        signals=it.signals(),
        requirements=it.requirements(),
        named_block=None if named_block is None else it.pattern(named_block),
        facet=local_name(it.optional(EX.facet) or FACET.value),
        sets=sets,
    )


def _slot(triples: Triples, term: Term) -> Slot | None:
    if not isinstance(term, NamedNode):
        return None
    if term in FACET:
        return Facet(local_name(term))
    it = Resource(triples, term)
    if not it.is_a(EX.Detail):
        return None
    for scope in it.iris(EX.scope):
        if EX.Scope not in triples.objects(scope, RDF.type):
            raise triples.mistake(term, f"has an unknown scope: {triples.short(scope)}")
    default = triples.one(term, EX.default)
    return Detail(
        term,
        finders=it.iris(EX.datum),
        scopes=tuple(map(local_name, it.iris(EX.scope))),
        facet=local_name(it.optional(EX.facet) or FACET.value),
        default=None if isinstance(default, BlankNode) else default,
    )


def _template(triples: Triples, nodes: list[Term]) -> Template:
    return Template(
        tuple(
            (predicate, _template(triples, [value]) if isinstance(value, BlankNode) else _slot(triples, value) or value)
            for node in nodes
            for predicate, values in triples.about(node).items()
            for value in values
        )
    )


def _anchor(it: Resource, node: Term) -> Anchor:
    for predicate, side in _SIDES.items():
        if isinstance(finder := it.triples.one(node, predicate), NamedNode):
            return Anchor(side, finder, int(it.number(node, EX.slackDays, 0)))
    raise it.triples.mistake(it.iri, "has an anchor without ex:before, ex:after or ex:around")


def _field(it: Resource) -> Field:
    property_ = it.required(EX.property)
    stated = it.triples.objects(it.iri, EX.states)
    key = [_slot(it.triples, term) for term in it.values(EX.key)]
    if None in key:
        raise it.triples.mistake(it.iri, "has a key that is neither a facet nor an ex:Detail")
    return Field(
        it.iri,
        property_,
        template=Template(((property_, _template(it.triples, stated) if stated else Facet("value")),)),
        extractors=tuple(map(_information_extractor, it.referrers(EX.fills))),
        signals=it.signals(),
        label_cues=it.iris(EX.labelledBy),
        anchors=tuple(_anchor(it, node) for node in it.values(EX.anchor)),
        key=tuple(filter(None, key)),
        order=tuple(term for term in it.values(EX.order) if isinstance(term, NamedNode | Literal)),
        disorder_weight=it.number(it.iri, EX.disorderWeight, 0),
        scatter_weight=it.number(it.iri, EX.scatterWeight, 0),
        revises_when=it.conditions(EX.revisesWhen),
    )


def _rule(it: Resource) -> Rule:
    prefixes = " ".join(f"PREFIX {prefix}: <{iri}>" for prefix, iri in it.triples.prefixes.items())
    construct = f"{prefixes} {it.triples.text(it.iri, EX.construct)}"
    try:
        results = Store().query(construct)
    except SyntaxError as error:
        raise it.triples.mistake(it.iri, f"has broken SPARQL: {str(error).splitlines()[0]}") from None
    if not isinstance(results, QueryTriples):
        raise it.triples.mistake(it.iri, "needs a CONSTRUCT query")
    return Rule(it.iri, construct, it.iris(EX.basis), it.requirements())


def compile_wrapper(it: Resource) -> Wrapper:
    members = it.referrers(EX.wrapper)
    return Wrapper(
        it.iri,
        it.required(EX.extracts),
        kinds=frozenset(it.iris(EX.reads)),
        margin=it.number(it.iri, EX.margin, 0),
        fields=tuple(_field(member) for member in members if member.is_a(EX.Field)),
        rules=tuple(_rule(member) for member in members if member.is_a(EX.Rule)),
        requirements=it.requirements(),
        entry_marks=it.iris(EX.entryMark),
        entry_openers=it.iris(EX.entryOpener),
        fewest_entries=it.count(it.iri, EX.fewestEntries, 1),
        lead=it.number(it.iri, EX.lead, 0),
    )


def compile_case(it: Resource) -> Case:
    score, caution = it.number(it.iri, EX.score, 0), it.number(it.iri, EX.caution, 0)
    return Case(it.iri, it.required(EX.concludes), score, caution, it.signals())
