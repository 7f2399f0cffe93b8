"""Write field plans as Turtle."""

from collections.abc import Iterator, Mapping, Sequence

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.kinds import Feature, Source
from ontoextract.authoring.field_plans.plan import FieldPlan, family_concepts
from ontoextract.authoring.field_plans.turtle_text import Description, TurtleText
from ontoextract.rdf.namespaces import DATA, DRAFT, EX, FACET, RDF, XSD

_SHARED_SIGNALS = (DRAFT.struck, DRAFT.inMenu, DRAFT.inFooter, DRAFT.pending)
_YEAR_ANCHORS = tuple({EX.around: [finder]} for finder in (DRAFT.daySent, DRAFT.dateWithYear, DATA.year))
_MARKUP_SCORE = 30.0
"""Enough to outscore anything in the visible text."""
_MARKUP_NAME_WEIGHT = 8.0
_MAX_REGION_LENGTH = 160


def plans_turtle(plans: Sequence[FieldPlan], prefixes: Mapping[str, str]) -> str:
    """Return a file with each field, its finders and its extractors, and then the families of words that they name."""
    turtle = TurtleText(prefixes, str(plans[0].namespace))
    families = family_concepts(plans[0].namespace)
    owners = {iri: description for plan in plans for iri, description in plan.finders.items()}
    blocks = [dict(_declarations(plan)) for plan in plans]
    used = _reachable([one for block in blocks for one in block.values()], owners | families)
    for plan, block in zip(plans, blocks, strict=True):
        count = ", any number of times" if plan.many else ""
        turtle.comment(f"{plan.about.key}: {plan.about.kind.label}{count}. {plan.remark}")
        for iri, description in (*((iri, one) for iri, one in plan.finders.items() if iri in used), *block.items()):
            turtle.describe(iri, description)
    if named := [iri for iri in families if iri in used]:
        turtle.comment("Words that prose uses for the same thing.")
        for iri in named:
            turtle.describe(iri, families[iri])
    return turtle.text()


def _declarations(plan: FieldPlan) -> Iterator[tuple[NamedNode, Description]]:
    signals = [
        {**_tests(feature), EX.weight: [weight]}
        for feature, weight in sorted(plan.weights.items(), key=lambda pair: -pair[1])
        if round(weight, 1)
    ]
    reads_dates = any(source.finder in (DATA.date, DATA.dateTime) for source in plan.scores)
    identity: Description = {
        RDF.type: [EX.Field],
        EX.wrapper: [plan.wrapper],
        EX.property: [plan.about.path[0]],
        EX.states: [_template(plan)],
        EX.key: [FACET.value if plan.many else None],
    }
    is_plain = plan.about.datatype == XSD.string and all(source.finder in plan.finders for source in plan.scores)
    yield (
        plan.iri,
        {
            **({} if plan.existing else identity),
            EX.datatype: [None if is_plain else plan.about.datatype],
            EX.competesWith: plan.competes_with,
            EX.differsFrom: plan.differs_from,
            EX.anchor: [_YEAR_ANCHORS if reads_dates else None],
            EX.weighs: [*signals, *_SHARED_SIGNALS],
        },
    )
    for source, score in plan.scores.items():
        yield plan.extractor(source), _extractor(plan, source, {EX.score: [float(score)]})
    if plan.markup:
        statements: dict[NamedNode, list[object]] = {
            EX.score: [_MARKUP_SCORE],
            EX.namedBlock: [Literal(plan.markup_blocks)],
        }
        if "address" in plan.markup.below:
            statements[EX.weighs] = [{EX.blockMatches: [Literal("name$")], EX.weight: [_MARKUP_NAME_WEIGHT]}]
        yield plan.extractor(plan.markup), _extractor(plan, plan.markup, statements)


def _template(plan: FieldPlan) -> Description | None:
    about = plan.about
    template: Description | None = None
    for class_, step in zip(reversed(about.part_classes), reversed(about.path[1:]), strict=True):
        currency = {about.currency: [FACET.currency]} if about.currency and _reads_money(plan) and not template else {}
        template = {RDF.type: [class_], step: [template or FACET.value], **currency}
    return template


def _reads_money(plan: FieldPlan) -> bool:
    return any(source.finder == DATA.money for source in plan.scores)


def _extractor(plan: FieldPlan, source: Source, statements: Description) -> Description:
    region: Description = {EX.opener: [source.finder], EX.closer: [source.closer], EX.distance: [_MAX_REGION_LENGTH]}
    samples = plan.samples.get(source, [])[:1]
    return {
        RDF.type: [EX.InformationExtractor],
        EX.fills: [plan.iri],
        **(region if source.closer else {EX.datum: [source.finder]}),
        EX.facet: [source.facet],
        **statements,
        EX.requires: [_tests(source.requires) or None],
        EX.unless: [_tests(source.unless) or None],
        EX.example: [{EX.text: [Literal(text)], EX.gives: [Literal(gives)]} for text, gives in samples],
    }


def _tests(feature: Feature) -> dict[NamedNode, list[object]]:
    tests: dict[NamedNode, list[object]] = {}
    for predicate, operand in feature:
        tests.setdefault(predicate, []).append(operand)
    return tests


def _reachable(roots: Sequence[Description], declared: Mapping[NamedNode, Description]) -> set[NamedNode]:
    """Return the declarations that the roots name, directly or not."""
    found: set[NamedNode] = set()
    pending: list[object] = list(roots)
    while pending:
        match item := pending.pop():
            case dict():
                pending += item.values()
            case list() | tuple():
                pending += item
            case NamedNode() if item in declared and item not in found:
                found.add(item)
                pending.append(declared[item])
    return found
