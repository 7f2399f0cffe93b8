"""Draft what becomes of the values: the shape, the view, the keys by which records merge, and a stored query."""

import re
from collections.abc import Sequence
from textwrap import fill

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.kinds import TITLE
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.authoring.field_plans.turtle_text import Description, TurtleText
from ontoextract.authoring.field_plans.wording import label_words
from ontoextract.common.text import words
from ontoextract.rdf.namespaces import OWL, RDF, REC, SH, XSD, local_name
from ontoextract.rdf.ordering import INTEGER_TYPES

_MAX_KEY_PARTS = 3


def slug(class_: NamedNode) -> str:
    """Return the class's name as it stands in IRIs and names the stored query."""
    return "-".join(filter(str.isascii, words(" ".join(label_words(local_name(class_)))))) or "record"


def records_turtle(schema: Schema, class_: NamedNode, plans: Sequence[FieldPlan]) -> str:
    namespace = plans[0].namespace
    turtle = TurtleText(schema.triples.prefixes, str(namespace))
    turtle.comment("What can be true, besides what your own shapes say. A fact that breaks a shape is withheld.")
    firsts = [plan.about.path[0] for plan in plans]
    constraints = [
        {SH.path: [first], SH.maxCount: [None if plan.many else 1], SH.datatype: [_own_datatype(plan)]}
        for plan, first in zip(plans, firsts, strict=True)
        if firsts.count(first) == 1
    ]
    turtle.describe(namespace.shape, {RDF.type: [SH.NodeShape], SH.targetClass: [class_], SH.property: constraints})

    turtle.comment("What a record shows.")
    fields = [
        {REC.key: [Literal(plan.about.key)], REC.path: [_path(plan)], REC.many: [plan.many or None]} for plan in plans
    ]
    turtle.describe(
        namespace.view, {RDF.type: [REC.View], REC.of: [class_], REC.plainValues: [True], REC.field: fields}
    )

    turtle.comment("Two pages tell of the same thing if they agree in all values of a key. Check that this is so.")
    keys = _keys(schema, class_, plans)
    for plan in {plan.about.key: plan for key in keys for plan in key}.values():
        comparison = REC.Letters if plan.about.kind.is_text else None
        aspect: Description = {RDF.type: [REC.Aspect], REC.path: [_path(plan)], REC.comparedBy: [comparison]}
        turtle.describe(plan.name("value"), aspect)
    aspects = tuple(tuple(plan.name("value") for plan in key) for key in keys)
    turtle.describe(class_, {REC["keys"]: [aspects or None], REC.paths: [(Literal(f"{slug(class_)}/{{opaque}}"),)]})
    parts = {plan.about.part_classes[-1]: plan.about.path[-1] for plan in plans if plan.about.part_classes}
    for part, name in parts.items():
        if part and class_ not in schema.ancestors(part):
            turtle.describe(part, {REC["keys"]: [((name,),)]})
    return turtle.text()


def _path(plan: FieldPlan) -> object:
    return plan.about.path if plan.about.part_classes else plan.about.path[0]


def _own_datatype(plan: FieldPlan) -> NamedNode | None:
    # The store turns every kind of integer into an xsd:integer, so a shape that asks for another fails on its graph.
    unchecked = {XSD.string, *INTEGER_TYPES} - {XSD.integer}
    return None if plan.about.part_classes or plan.about.datatype in unchecked else plan.about.datatype


def _keys(schema: Schema, class_: NamedNode, plans: Sequence[FieldPlan]) -> list[list[FieldPlan]]:
    """Return the keys that the ontology declares, or else one of a title, a date and further single values."""
    by_property = {plan.about.path[0]: plan for plan in plans}
    declared = [schema.triples.items(head) for head in schema.values(schema.ancestors(class_), OWL.hasKey)]
    declared += ([one] for one in schema.referrers(RDF.type, OWL.InverseFunctionalProperty))
    keys = [
        [by_property[one] for one in key if isinstance(one, NamedNode)]
        for key in declared
        if key and all(one in by_property for one in key)
    ]
    single = [plan for plan in plans if not plan.many and not plan.about.members]
    titles = [plan for plan in single if plan.about.kind == TITLE]
    agents = [plan for plan in single if plan.about.kind.is_agent]
    dates = [plan for plan in single if plan.about.datatype in (XSD.date, XSD.dateTime)]
    guessed = {plan.about.key: plan for plan in (*titles[:1], *agents[:1], *dates[:1], *agents, *single)}
    return keys or ([list(guessed.values())[:_MAX_KEY_PARTS]] if guessed else [])


def listing_query(schema: Schema, class_: NamedNode, plans: Sequence[FieldPlan]) -> str:
    """Return a query that lists the records with their single values."""
    turtle = TurtleText(schema.triples.prefixes, str(plans[0].namespace))
    paths = {
        "?" + re.sub(r"\W", "_", plan.about.key): "/".join(map(turtle.short, plan.about.path))
        for plan in plans
        if not plan.many
    }
    record = "?record" if "?record" not in paths else "?this_record"
    patterns = [f"  {record} a {turtle.short(class_)} ."]
    patterns += (f"  OPTIONAL {{ {record} {path} {variable} }}" for variable, path in paths.items())
    prefixes = (f"PREFIX {name}: <{namespace}>" for name, namespace in sorted(turtle.used.items()))
    select = fill(f"SELECT {' '.join([*paths, record])} WHERE {{", 120, subsequent_indent="    ")
    order = f"ORDER BY {next(iter(paths), record)}"
    return "\n".join(
        [f"# Each {local_name(class_)}, with its values.", *prefixes, "", select, *patterns, "}", order, ""]
    )
