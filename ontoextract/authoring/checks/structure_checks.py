"""Validate a domain's Turtle against `shapes/knowledge.ttl`, and find unused fields and clashing names."""

import re
from collections.abc import Iterator

from pyoxigraph import Literal, NamedNode, Quad

from ontoextract.authoring.checks.mistakes import Mistake, SourceLocator, did_you_mean, nearest
from ontoextract.authoring.checks.term_checks import KnownTerms, namespace_of
from ontoextract.claims.shacl import ShaclResult, ShaclRunner
from ontoextract.domain.folders import SHIPPED
from ontoextract.rdf.namespaces import EX, RDF, REC, SH, local_name
from ontoextract.rdf.turtle import Term, Triples

META_SHAPES = SHIPPED / "shapes" / "knowledge.ttl"
_FINDER_SHAPE = NamedNode("https://w3id.org/ontoextract/knowledge#Finder")
_CUE_SHAPE = NamedNode("https://w3id.org/ontoextract/knowledge#Cue")


def check_meta_shapes(locator: SourceLocator, known_terms: KnownTerms) -> Iterator[Mistake]:
    triples = locator.triples
    unknown = {term for triple in triples for term in triple if isinstance(term, NamedNode) and known_terms.lacks(term)}
    # A misspelt term is read as what was meant, so that it is not reported again as a missing one.
    meant: dict[object, NamedNode] = {term: known_terms.correction(term) or term for term in unknown}
    quads = [
        Quad(triple.subject, meant.get(triple.predicate, triple.predicate), meant.get(triple.object, triple.object))
        for triple in triples
    ]
    shapes = _meta_shapes(triples)
    for result in ShaclRunner(shapes, META_SHAPES).check_graph(quads):
        if result.focus in unknown:
            continue
        if properties := shapes.objects(result.shape, SH.targetObjectsOf):
            yield from _wrong_values(locator, result, properties)
        elif triples.about(result.focus):
            is_warning = result.severity != "violation"
            yield locator.mistake(result.focus, None, None, result.message, is_warning=is_warning)


def _meta_shapes(triples: Triples) -> Triples:
    shapes = Triples([META_SHAPES])
    kinds = ((_CUE_SHAPE, EX.Scope), (_FINDER_SHAPE, EX.Comparison))
    tests = [(shape, test) for shape, class_ in kinds for test in triples.instances(class_)]
    shapes.add(META_SHAPES, [(shape, SH.targetObjectsOf, test) for shape, test in tests])
    return shapes


def _wrong_values(locator: SourceLocator, result: ShaclResult, properties: list[Term]) -> Iterator[Mistake]:
    triples, value = locator.triples, result.focus
    hint = _suggestion(triples, value, triples.subjects(RDF.type)) if isinstance(value, NamedNode) else ""
    for property_ in properties:
        assert isinstance(property_, NamedNode)
        message = f"has {triples.short(property_)} {_shown(triples, value)}, but {result.message}{hint}"
        yield from (
            locator.mistake(subject, property_, value, message) for subject in triples.subjects(property_, value)
        )


def _shown(triples: Triples, term: Term) -> str:
    return f"'{term.value}'" if isinstance(term, Literal) else triples.short(term)


def _suggestion(triples: Triples, term: NamedNode, known: list[Term]) -> str:
    siblings = [
        local_name(other)
        for other in known
        if isinstance(other, NamedNode) and namespace_of(other) == namespace_of(term)
    ]
    name = None if triples.about(term) else nearest(local_name(term), siblings)
    return did_you_mean(name and triples.short(NamedNode(namespace_of(term) + name)))


def check_roles(locator: SourceLocator) -> Iterator[Mistake]:
    """Yield a mistake for each term with two roles, since a reference to it would be ambiguous."""
    triples, seen = locator.triples, dict[Term, NamedNode]()
    for role in (EX.Concept, EX.DataExtractor, EX.Field, EX.InformationExtractor):
        for term in triples.instances(role):
            if (first := seen.setdefault(term, role)) != role:
                message = f"is both an {triples.short(first)} and an {triples.short(role)}: give each its own name"
                yield locator.mistake(term, RDF.type, role, message)


def check_views(locator: SourceLocator) -> Iterator[Mistake]:
    """Yield a mistake for each field that no view shows and no other extractor uses."""
    triples = locator.triples
    views = [view for view in triples.subjects(REC.field) if _is_shown(triples, view)]
    paths = [triples.one(field, REC.path) for view in views for field in triples.objects(view, REC.field)]
    shown = {RDF.type, *(step for path in paths if path for step in triples.items(path) or [path])}
    shown |= {parts for choice in triples.subjects(REC.among) for parts in triples.objects(choice, REC.among)}
    shown |= set(triples.instances(EX.Hint))
    used = {triple.object for triple in triples if triple.predicate not in (EX.fills, EX.readsAs)}
    for field in triples.instances(EX.Field):
        property_ = triples.named(field, EX.property)
        if property_ and property_ not in shown and field not in used:
            message = f"fills {triples.short(property_)}, which no view shows"
            hint = _suggestion(triples, property_, list(shown)) or ": add a rec:field with this rec:path"
            yield locator.mistake(field, EX.property, property_, message + hint)


def _is_shown(triples: Triples, view: Term) -> bool:
    return bool(triples.objects(view, REC.of) or triples.subjects(REC.view, view))


def check_prefixes(locator: SourceLocator) -> Iterator[Mistake]:
    """Yield a mistake where embedded SPARQL uses a prefix that a later file binds to another namespace."""
    triples = locator.triples
    for subject, predicate, query in triples.statements():
        if predicate in (EX.construct, REC.select, REC.computedBy):
            for prefix, own in Triples([locator.file(subject, predicate, query)]).prefixes.items():
                if (last := triples.prefixes[prefix]) != own and re.search(rf"(?<![\w-]){prefix}:\w", query.value):
                    message = f"means <{own}> by {prefix}:, but a later file makes that <{last}>: rename one of them"
                    yield locator.mistake(subject, predicate, None, message)
