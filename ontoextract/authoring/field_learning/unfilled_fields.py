"""Find the keys of a domain's records that no extractor fills, and plan them as a draft would."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path
from urllib.parse import quote

from pyoxigraph import Literal

from ontoextract.authoring.field_plans.first_plan import first_plans
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.properties import Property, read_property
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Wrapper
from ontoextract.domain.folders import SHIPPED
from ontoextract.domain.graph.views import ViewField
from ontoextract.rdf.namespaces import RDF, REC, Namespace, local_name
from ontoextract.rdf.turtle import Triples


def plan_unfilled_fields(domain: Domain, keys: Collection[str]) -> list[FieldPlan]:
    """Return a first plan for each of these keys that a view shows and nothing fills."""
    for wrapper in (wrapper for wrapper in domain.extraction.wrappers if not wrapper.entry_marks):
        if shown := [field for field in _unfilled(domain, wrapper) if field.key in keys]:
            triples = Triples(())
            for path, statements in (*domain.triples.written.items(), *domain.shapes.triples.written.items()):
                triples.add(path, statements)
            schema = Schema(triples)
            properties = [_property(schema, wrapper, field) for field in shown]
            declared = {field.property: field.iri for field in wrapper.fields if not field.extractors}
            plans = first_plans(schema, wrapper.class_, properties, wrapper.iri, _namespace(domain))
            return [replace(plan, existing=declared.get(plan.about.path[0])) for plan in plans]
    return []


def _unfilled(domain: Domain, wrapper: Wrapper) -> Iterator[ViewField]:
    filled = {field.property for field in wrapper.fields if field.extractors}
    queries = [*(rule.construct for rule in wrapper.rules), *domain.derivations]
    for field in domain.views.fields([wrapper.class_, *domain.ontology.superclasses(wrapper.class_)]):
        first = field.path[0]
        is_derived = first in domain.shortcuts or any(f":{local_name(first)}" in query for query in queries)
        is_own = any(not path.is_relative_to(SHIPPED / "shapes") for path in _files_showing(domain, field))
        if first not in filled and not is_derived and not field.fields and is_own:
            yield field


def _files_showing(domain: Domain, field: ViewField) -> Iterator[Path]:
    """Yield the files that name the field's key. A shipped key that nothing fills gets its values when pages merge."""
    for path, statements in domain.shapes.triples.written.items():
        if any(predicate == REC.key and value == Literal(field.key) for _, predicate, value in statements):
            yield path


def _property(schema: Schema, wrapper: Wrapper, field: ViewField) -> Property:
    first = field.path[:1]
    about = read_property(
        schema, wrapper.class_, first, schema.paths(schema.node_shapes(wrapper.class_)).get(first, [])
    )
    classes = (*about.part_classes, *[None] * len(field.path))[: len(field.path) - 1]
    labels = (*about.labels, Literal(field.key))
    return replace(about, key=field.key, path=field.path, part_classes=classes, many=field.many, labels=labels)


def _namespace(domain: Domain) -> Namespace:
    """Return a namespace for the new declarations, apart from all that the domain has."""
    stem = f"https://example.org/{quote(domain.name)}/learnt"
    taken = {term.value.partition("#")[0] for term in domain.triples.subjects(RDF.type)}
    return Namespace(next(name for number in count() if (name := f"{stem}{number or ''}") not in taken) + "#")
