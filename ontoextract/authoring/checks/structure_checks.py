"""The knowledge itself, validated against `shapes/knowledge.ttl`; fields that lead nowhere; prefixes that clash."""

import re
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad, Triple

from ontoextract.authoring.checks.mistakes import Mistake, Places, nearest, suggesting
from ontoextract.authoring.checks.term_checks import Vocabulary, namespace_of
from ontoextract.claims.shacl import ShaclResult, ShaclRunner
from ontoextract.domain.folders import SHIPPED
from ontoextract.rdf.namespaces import EX, RDF, REC, SH, local_name
from ontoextract.rdf.turtle import Term, Triples

META_SHAPES = SHIPPED / "shapes" / "knowledge.ttl"
_FINDER_SHAPE = NamedNode("https://w3id.org/ontoextract/knowledge#Finder")


def violations(places: Places, vocabulary: Vocabulary) -> Iterator[Mistake]:
    triples = places.triples
    unknown = {it for triple in triples for it in triple if isinstance(it, NamedNode) and vocabulary.lacks(it)}
    # A misspelt term is read as what was meant, so that it is not reported again as a missing one.
    meant: dict[object, NamedNode] = {term: vocabulary.meant(term) or term for term in unknown}
    quads = [Quad(it.subject, meant.get(it.predicate, it.predicate), meant.get(it.object, it.object)) for it in triples]
    shapes = _meta_shapes(triples)
    for result in ShaclRunner(shapes, META_SHAPES).check_graph(quads):
        if result.focus in unknown:
            continue
        if properties := shapes.objects(result.shape, SH.targetObjectsOf):
            yield from _wrong_values(places, result, properties)
        elif triples.about(result.focus):
            is_warning = result.severity != "violation"
            yield places.mistake(result.focus, None, None, result.message, is_warning=is_warning)


def _meta_shapes(triples: Triples) -> Triples:
    shapes = Triples([META_SHAPES])
    tests = [*triples.instances(EX.Scope), *triples.instances(EX.Comparison)]
    shapes.add(META_SHAPES, [Triple(_FINDER_SHAPE, SH.targetObjectsOf, test) for test in tests])
    return shapes


def _wrong_values(places: Places, result: ShaclResult, properties: list[Term]) -> Iterator[Mistake]:
    triples, value = places.triples, result.focus
    hint = _suggestion(triples, value, triples.subjects(RDF.type)) if isinstance(value, NamedNode) else ""
    for property_ in properties:
        assert isinstance(property_, NamedNode)
        message = f"has {triples.short(property_)} {_shown(triples, value)}, but {result.message}{hint}"
        yield from (places.mistake(it, property_, value, message) for it in triples.subjects(property_, value))


def _shown(triples: Triples, term: Term) -> str:
    return f"'{term.value}'" if isinstance(term, Literal) else triples.short(term)


def _suggestion(triples: Triples, term: NamedNode, known: list[Term]) -> str:
    siblings = [local_name(it) for it in known if isinstance(it, NamedNode) and namespace_of(it) == namespace_of(term)]
    name = None if triples.about(term) else nearest(local_name(term), siblings)
    return suggesting(name and triples.short(NamedNode(namespace_of(term) + name)))


def double_roles(places: Places) -> Iterator[Mistake]:
    """Whatever names a finder could mean either, and only one would be used."""
    triples, seen = places.triples, dict[Term, NamedNode]()
    for role in (EX.Concept, EX.DataExtractor, EX.Field, EX.InformationExtractor):
        for term in triples.instances(role):
            if (first := seen.setdefault(term, role)) != role:
                message = f"is both an {triples.short(first)} and an {triples.short(role)}: give each its own name"
                yield places.mistake(term, RDF.type, role, message)


def unseen_fields(places: Places) -> Iterator[Mistake]:
    """A field that other extractors draw on may be there for their sake alone."""
    triples = places.triples
    views = [view for view in triples.subjects(REC.field) if _is_shown(triples, view)]
    paths = [triples.one(field, REC.path) for view in views for field in triples.objects(view, REC.field)]
    shown = {RDF.type, *(step for path in paths if path for step in triples.items(path) or [path])}
    shown |= {parts for choice in triples.subjects(REC.among) for parts in triples.objects(choice, REC.among)}
    drawn_on = {triple.object for triple in triples if triple.predicate not in (EX.fills, EX.readsAs)}
    for field in triples.instances(EX.Field):
        property_ = triples.named(field, EX.property)
        if property_ and property_ not in shown and field not in drawn_on:
            message = f"fills {triples.short(property_)}, which no view shows"
            hint = _suggestion(triples, property_, list(shown)) or ": add a rec:field with this rec:path"
            yield places.mistake(field, EX.property, property_, message + hint)


def _is_shown(triples: Triples, view: Term) -> bool:
    return bool(triples.objects(view, REC.of) or triples.subjects(REC.view, view))


def rebound_prefixes(places: Places) -> Iterator[Mistake]:
    """SPARQL within Turtle gets each prefix from the last file that declares it, which may not be its own."""
    triples = places.triples
    for subject, predicate, query in triples.statements():
        if predicate in (EX.construct, REC.select, REC.computedBy):
            for prefix, own in Triples([places.file(subject, predicate, query)]).prefixes.items():
                if (last := triples.prefixes[prefix]) != own and re.search(rf"(?<![\w-]){prefix}:\w", query.value):
                    message = f"means <{own}> by {prefix}:, but a later file makes that <{last}>: rename one of them"
                    yield places.mistake(subject, predicate, None, message)
