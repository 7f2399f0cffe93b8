"""Plan the fields of a class from the ontology's words alone."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import quote

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans import kinds
from ontoextract.authoring.field_plans.field_terms import content_terms, entry_labels, member_terms
from ontoextract.authoring.field_plans.kinds import Feature, Sample, Source, Test
from ontoextract.authoring.field_plans.plan import FieldPlan, call, concept, family_name, pattern
from ontoextract.authoring.field_plans.properties import Property
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.authoring.field_plans.turtle_text import Description
from ontoextract.authoring.field_plans.wording import DRAFTING, families_in, label_words, language_of, word_list
from ontoextract.rdf.namespaces import EX, OWL, RDF, Namespace, local_name

_MAX_HINTS = 8
_MAX_MARKUP_TYPES = 40
_ANCHORED = re.compile(r"(\(\?i\))?\^(.+)\$", re.DOTALL)
_SHAPED_OFFSET = 2.0
"""A text that fits a shape's pattern, and has a digit, is likely the value even without a cue."""


def first_plans(
    schema: Schema, class_: NamedNode, properties: Sequence[Property], wrapper: NamedNode, namespace: Namespace
) -> list[FieldPlan]:
    """Return a plan for each property. Fields that read the same data compete, and share no cue."""
    class_words = {word for label in schema.labels(class_) for word in label_words(label.value)}
    properties = _with_one_title(properties, class_words)
    labels, types = entry_labels(properties, class_words), _markup_types(schema, class_)
    cues = {about.key: _cues(about, class_words, namespace) for about in properties}
    hints = {about.key: content_terms(about.definitions, class_words, "definitionWords") for about in properties}
    plans: list[FieldPlan] = []
    for about in properties:
        rivals = [other for other in properties if other is not about and _are_rivals(about, other)]
        taken = {cue for other in rivals for cue in cues[other.key]}
        own = [cue for cue in cues[about.key] if cue not in taken] or cues[about.key]
        taken |= {*own, *(hint for other in rivals for hint in hints[other.key])}
        plan = FieldPlan(about, namespace, wrapper, bool(about.many))
        plan.finders.update(
            _finders(plan, labels[about.key], own, [one for one in hints[about.key] if one not in taken])
        )
        plan = _with_markup(with_sources(plan), types)
        competing = tuple(other.iri for other in plans if other.about in rivals)
        plans.append(replace(plan, competes_with=competing))
    return [_with_grammar(plan, plans) for plan in plans]


def _with_grammar(plan: FieldPlan, plans: Sequence[FieldPlan]) -> FieldPlan:
    """Add the signals that tell the subject of a verb from its object, in the active and the passive voice."""
    if _is_doer(plan.about):
        roles = [("doer", plan)]
    else:
        roles = [("doersRival", one) for one in plans if _is_doer(one.about) and one.about.kind == plan.about.kind]
    added = {
        _bound_tests(feature, doer): weight
        for role, doer in roles[:1]
        for feature, weight in kinds.prior_weights(role).items()
    }
    return replace(plan, weights=plan.weights | added)


def _is_doer(about: Property) -> bool:
    label = about.labels[0]
    return about.kind.is_agent and label.value.endswith(word_list("doerEndings", language_of(label)))


def with_sources(plan: FieldPlan) -> FieldPlan:
    """Return the plan with the sources and weights of its kind, and an example for each source."""
    about, kind = plan.about, plan.about.kind
    sources = kind.sources("reads")
    if plan.many and kind.is_text:
        sources = [one for one in sources if one.finder != DRAFTING.entry] + kinds.MANY_TEXTS.sources("reads")
    if plan.name("shaped") in plan.finders:
        sources.append(Source("pattern", plan.name("shaped"), offset=_SHAPED_OFFSET * ("\\d" in about.pattern)))
    scores = {_bound(source, plan): kinds.prior_score() + source.offset for source in sources}
    weights = {_bound_tests(feature, plan): weight for feature, weight in kinds.prior_weights().items()}
    own = str(plan.namespace)
    weights = {
        feature: weight
        for feature, weight in weights.items()
        if all(test.operand in plan.finders or not test.operand.value.startswith(own) for test in feature)
    }
    label = " ".join(label_words(about.labels[0].value)).capitalize()
    samples = {source: list(_samples(source, about, label)) for source in scores}
    return replace(plan, scores=scores, weights=weights | plan.weights, samples=plan.samples | samples)


def _with_one_title(properties: Sequence[Property], class_words: set[str]) -> list[Property]:
    """Leave the page's heading to the title with the plainest label: "name", and not "alternate name"."""
    titles = [about for about in properties if about.kind == kinds.TITLE]
    main = min(titles, key=lambda about: len(set(label_words(about.labels[0].value)) - class_words), default=None)
    return [replace(one, kind=kinds.TEXT) if one in titles and one is not main else one for one in properties]


def _are_rivals(first: Property, second: Property) -> bool:
    own, other = ({one.finder for one in about.kind.sources("reads")} for about in (first, second))
    is_same_set = bool(first.members) and first.members == second.members
    return is_same_set or any(finder not in DRAFTING for finder in own & other)


def _cues(about: Property, class_words: set[str], namespace: Namespace) -> list[Literal | NamedNode]:
    """Return the stems of the labels' words, and the families that those belong to."""
    terms = content_terms(about.labels, class_words) or content_terms(about.labels, set())
    related: list[NamedNode] = []
    for label in about.labels:
        plain = {*class_words, *word_list("kindWords", language_of(label))}
        words = label_words(label.value)
        related += families_in(" ".join([word for word in words if word not in plain] or words), language_of(label))
    return [*terms, *(family_name(family, namespace) for family in dict.fromkeys(related))]


def _finders(
    plan: FieldPlan, labels: list[Literal], cues: list[Literal | NamedNode], hints: list[Literal]
) -> Iterator[tuple[NamedNode, Description]]:
    about = plan.about
    yield plan.name("label"), concept(labels)
    stop = None if plan.many else about.kind.named(DRAFTING.entryStop)
    yield plan.name("entry"), call("entries", label=plan.name("label"), stop=stop)
    terms, related = [cue for cue in cues if isinstance(cue, Literal)], [one for one in cues if one in plan.namespace]
    yield plan.name("cue"), concept(terms or labels[:1], [one for one in related if isinstance(one, NamedNode)])
    if hints:
        yield plan.name("hint"), concept(hints[:_MAX_HINTS])
    if about.kind.is_text and (shaped := _ANCHORED.fullmatch(about.pattern)):
        yield plan.name("shaped"), pattern(rf"{shaped[1] or ''}(?<![\w-])(?:{shaped[2]})(?![\w-])")
    names: list[NamedNode] = []
    counts: Counter[str] = Counter()
    for member, (terms, exact) in zip(about.members, member_terms(about), strict=True):
        counts[name := quote(local_name(member.value.value), safe="")] += 1
        names.append(plan.name(f"is-{name}{counts[name] if counts[name] > 1 else ''}"))
        yield names[-1], {**concept(terms), EX.exactTerm: exact, EX.means: [member.value]}
    if names:
        yield plan.name("members"), {RDF.type: [EX.Concept], EX.includes: names}


def _bound(source: Source, plan: FieldPlan) -> Source:
    """Put the field's own finders in place of the placeholders of `kinds.ttl`."""
    requires = _bound_tests(source.requires, plan)
    if plan.about.pattern and plan.about.kind.is_text:
        requires += (Test(EX.valueMatches, Literal(plan.about.pattern)),)
    finder = plan.name(local_name(source.finder)) if source.finder in DRAFTING else source.finder
    return replace(source, finder=finder, requires=requires, unless=_bound_tests(source.unless, plan))


def _bound_tests(tests: Feature, plan: FieldPlan) -> Feature:
    return tuple(
        Test(predicate, plan.name(local_name(operand.value)) if operand in DRAFTING else operand)
        for predicate, operand in tests
    )


def _samples(source: Source, about: Property, label: str) -> Iterator[Sample]:
    if sample := source.sample:
        is_whole = sample.text.startswith("<") or "{label}" in sample.text
        text = sample.text.replace("{label}", label.lower()) if is_whole else f"{label}: {sample.text}"
        yield Sample(text, sample.gives)
    yield from (Sample(f"{label}: {member.labels[0].value}", member.value.value) for member in about.members[:1])


def _markup_types(schema: Schema, class_: NamedNode) -> list[str]:
    """Return the types whose markup describes the class: its own first, then its parents' and its subclasses'."""
    parents = schema.values([class_], OWL.equivalentClass)
    parents += [one for one in schema.ancestors(class_)[1:2] if "schema.org" not in class_.value]
    related = (one for one in (*parents, *schema.descendants(class_)) if isinstance(one, NamedNode))
    own = local_name(class_)
    return [own, *dict.fromkeys(name for name in map(local_name, related) if not name.endswith(own))][
        :_MAX_MARKUP_TYPES
    ]


def _with_markup(plan: FieldPlan, types: list[str]) -> FieldPlan:
    about = plan.about
    (source,) = about.kind.sources("markup")
    source = replace(_bound(source, plan), name="markup")
    below = f"(?:[.](?:{_either(source.below)}))?" if source.below else ""
    names = _either(about.markup_names)
    blocks = rf"\w*(?:{_either(types)}|[.]mainEntity)[.]{f'(?:{names})' if '|' in names else names}{below}"
    members = (Sample(member.labels[0].value, member.value.value) for member in about.members)
    samples = []
    if sample := source.sample or next(members, None):
        item: object = sample.text
        for step in reversed(about.markup_names[0].split(".")):
            item = {step: item}
        assert isinstance(item, dict)
        script = json.dumps({"@type": types[0], **item}, ensure_ascii=False)
        samples.append(Sample(f"<script type=application/ld+json>{script}</script>", sample.gives))
    return replace(plan, markup=source, markup_blocks=blocks, samples=plan.samples | {source: samples})


def _either(paths: Sequence[str]) -> str:
    return "|".join("[.]".join(map(re.escape, path.split("."))) for path in paths)
