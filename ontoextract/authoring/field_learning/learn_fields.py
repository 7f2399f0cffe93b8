"""Improve the plans of fields by labelled pages."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

from pyoxigraph import NamedNode

from ontoextract.authoring.field_learning.conditional_logit import WRONG, Choice
from ontoextract.authoring.field_learning.features import GENERAL_FEATURES, Vocabulary, describe
from ontoextract.authoring.field_learning.field_weights import Weight, silence_weight, with_fitted_weights
from ontoextract.authoring.field_learning.induced_finders import KNOWN_VALUES, with_induced_finders
from ontoextract.authoring.field_learning.labelled_pages import LabelledPage, best_match
from ontoextract.authoring.field_learning.source_choice import PageCandidates, Proposed, choose_sources
from ontoextract.authoring.field_plans.first_plan import with_sources
from ontoextract.authoring.field_plans.kinds import MANY_TEXTS, TEXT, Feature, Sample, Source, Test
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.plan_turtle import plans_turtle
from ontoextract.authoring.trial_domains import extended
from ontoextract.common.text import letters, words
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Field
from ontoextract.errors import PageTooLargeError, SourceError
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.relate import propose_candidates
from ontoextract.extraction.rival_fields import is_same_mention
from ontoextract.rdf.namespaces import DATA, EX
from ontoextract.recognizers.scene import Datum

_MIN_SHARE_WITH_SEVERAL = 0.3
_MIN_PAGES_TO_DIFFER = 4
_MAX_SAMPLES = 6
_MAX_SAMPLE_LENGTH = 200
_CUE_SCOPES = (EX.justBefore, EX.justAfter, EX.closelyBefore, EX.closelyAfter, EX.shortlyBefore, EX.inSentence)

_RightData = dict[LabelledPage, list[Datum]]


def learn_fields(domain: Domain, plans: Sequence[FieldPlan], pages: Sequence[LabelledPage]) -> list[FieldPlan]:
    """Return the plans as the pages teach them. `domain` has their wrapper, and none of their extractors.

    A field of which no page has a value stays as it is.
    """
    labelled = {plan.iri: [page for page in pages if plan.about.key in page.label.fields] for plan in plans}
    taught = [plan for plan in plans if any(page.values(plan.about.key) for page in labelled[plan.iri])]
    if not taught:
        return list(plans)
    drafts, probes = zip(*(_draft_and_probe(plan, labelled[plan.iri]) for plan in taught), strict=True)
    learnt = {plan.iri: plan for plan in plans}
    right: dict[str, _RightData] = {}
    with extended(domain, plans_turtle(probes, domain.prefixes)) as trial:
        fields = {field.iri: field for wrapper in trial.extraction.wrappers for field in wrapper.fields}
        workspaces = {page: PageWorkspace(page.page, trial) for page in pages if page.page.blocks}
        vocabulary = Vocabulary(pages, plans[0].namespace)
        cues = [(Test(scope, plan.name("cue")),) for plan in drafts for scope in _CUE_SCOPES]
        for draft, probe in zip(drafts, probes, strict=True):
            own = {page: workspaces[page] for page in labelled[draft.iri] if page in workspaces}
            if found := {page: _candidates(probe, fields[probe.iri], page, own[page]) for page in own}:
                found = _without_own_values(draft, found)
                learnt[draft.iri], right[draft.about.key] = _learn_field(draft, found, own, vocabulary, cues)
    return _with_rivals(list(learnt.values()), right)


def _draft_and_probe(plan: FieldPlan, pages: list[LabelledPage]) -> tuple[FieldPlan, FieldPlan]:
    """Return the plan with induced finders, and a copy with every source and test that it might come to use."""
    plan, induced = with_induced_finders(plan, pages)
    kind = plan.about.kind
    offered = [*kind.sources("mayRead"), *induced]
    offered += MANY_TEXTS.sources("mayRead") if plan.many and kind.is_text else []
    if plan.about.is_untyped and not kind.is_text:
        offered += TEXT.sources("mayRead")
    known = {(one.finder, one.facet, one.requires, one.unless) for one in plan.scores}
    fresh = {one.name: one for one in offered if (one.finder, one.facet, (), ()) not in known}
    taken = {one.name for one in plan.scores}
    added = [replace(one, name=f"any-{name}") if name in taken else one for name, one in fresh.items()]
    scores = plan.scores | dict.fromkeys(added, 0.0)
    return plan, replace(plan, scores=scores, weights=plan.weights | dict.fromkeys(GENERAL_FEATURES, 1.0))


def with_counts(plan: FieldPlan, pages: Sequence[LabelledPage]) -> FieldPlan:
    """Let a field have many values if the ontology leaves that open and the labels list several."""
    is_list = plan.about.many is None and _has_several_values(plan, pages)
    return with_sources(replace(plan, many=True)) if is_list else plan


def _has_several_values(plan: FieldPlan, pages: Sequence[LabelledPage]) -> bool:
    """Return whether labels list different values, and not just several ways to write one."""
    if not plan.about.kind.is_text and not plan.about.members:
        return False
    lists = [values for page in pages if (values := page.values(plan.about.key))]
    several = [values for values in lists if any(_are_unlike(*pair) for pair in combinations(values, 2))]
    return len(several) >= max(_MIN_SHARE_WITH_SEVERAL * len(lists), 2)


def _are_unlike(first: str, second: str) -> bool:
    own, other = set(words(first)), set(words(second))
    is_acronym = (first.isupper() and " " not in first) != (second.isupper() and " " not in second)
    return 2 * len(own & other) < min(len(own), len(other)) and not is_acronym


def _candidates(probe: FieldPlan, field: Field, page: LabelledPage, workspace: PageWorkspace) -> PageCandidates:
    extractors, wanted = {extractor.iri: extractor for extractor in field.extractors}, page.values(probe.about.key)
    try:
        found = {one: propose_candidates(field, extractors[probe.extractor(one)], workspace) for one in probe.scores}
    except PageTooLargeError as error:
        raise SourceError(page.label.file, str(error)) from None
    is_verbatim = probe.about.kind == TEXT
    return {
        source: [Proposed(one, *best_match(one.datum, page.page[one.datum], wanted, is_verbatim)) for one in own]
        for source, own in found.items()
    }


def _without_own_values(
    plan: FieldPlan, found: dict[LabelledPage, PageCandidates]
) -> dict[LabelledPage, PageCandidates]:
    """Take from each page the listed values that only its own label gave, as a new page would not have those either."""
    counts = Counter(value for page in found for value in set(map(letters, page.values(plan.about.key))))

    def is_own(page: LabelledPage, one: Proposed) -> bool:
        value = letters(one.candidate.datum.text)
        return counts[value] == 1 and value in map(letters, page.values(plan.about.key))

    return {
        page: {
            source: [one for one in own if source.name != KNOWN_VALUES or not is_own(page, one)]
            for source, own in candidates.items()
        }
        for page, candidates in found.items()
    }


def _learn_field(
    plan: FieldPlan,
    found: Mapping[LabelledPage, PageCandidates],
    workspaces: Mapping[LabelledPage, PageWorkspace],
    vocabulary: Vocabulary,
    cues: Sequence[Feature],
) -> tuple[FieldPlan, _RightData]:
    sources = choose_sources(plan, list(found.values()))
    present = sum(bool(page.values(plan.about.key)) for page in found)
    silence = 1.0 if plan.many else silence_weight(present, len(found) - present)
    tested = dict.fromkeys((*plan.weights, *GENERAL_FEATURES, *cues))
    choices: list[Choice[Weight]] = []
    right: _RightData = {}
    samples: dict[Source, list[Sample]] = {source: [] for source in sources}
    for page, candidates in found.items():
        proposed = [(source, one) for source in sources for one in candidates[source]]
        answers = list(_answers([one for _, one in proposed], plan.many))
        features: list[dict[Weight, float]] = []
        for source in sources:
            described = describe(
                [one.candidate for one in candidates[source]], tested, page, workspaces[page], vocabulary
            )
            features += [dict([(None, 1.0), (source, 1.0), *own.items()]) for own in described]
        hits = [
            (source, one.candidate.datum)
            for (source, one), answer in zip(proposed, answers, strict=True)
            if answer != WRONG
        ]
        right[page] = [datum for _, datum in hits]
        for source, datum in hits:
            if len(text := page.page[page.sentences.around(datum)]) <= _MAX_SAMPLE_LENGTH:
                samples[source].append(Sample(text, datum.text))
        # A value that no source finds says nothing about the candidates that there are.
        if hits or not page.values(plan.about.key):
            choices.append(Choice(features, answers, silence if hits else 1.0))
    shortest = {
        source: [*sorted(own, key=lambda one: len(one.text))[:_MAX_SAMPLES], *plan.samples.get(source, ())]
        for source, own in samples.items()
    }
    plan = replace(plan, samples=plan.samples | shortest, found=sum(map(bool, right.values())))
    return with_fitted_weights(plan, sources, choices), right


def _answers(proposed: Sequence[Proposed], many: bool) -> Iterator[int]:
    """Yield the right value that each candidate gives. A near miss counts only where nothing fits better."""
    best: dict[int, float] = {}
    for _, fit, answer in proposed:
        best[answer * many] = max(best.get(answer * many, 0), fit)
    return (answer * many if fit and fit == best[answer * many] else WRONG for _, fit, answer in proposed)


def _with_rivals(plans: list[FieldPlan], right: Mapping[str, _RightData]) -> list[FieldPlan]:
    """Let two fields compete if their candidates may coincide and no example needs one mention for both.

    Names that differ on every page must differ on others too. Dates, amounts and towns may agree by chance.
    """
    settled = []
    for index, plan in enumerate(plans):
        competing: list[NamedNode] = []
        differing: list[NamedNode] = []
        for other in plans[:index]:
            own, theirs = right.get(plan.about.key, {}), right.get(other.about.key, {})
            pairs = [list(product(data, theirs[page])) for page, data in own.items() if data and theirs.get(page)]
            is_alike = plan.about.kind.is_text and other.about.kind.is_text and pairs
            shares_finder = {one.finder for one in plan.scores} & {one.finder for one in other.scores}
            if not (is_alike or shares_finder) or any(all(is_same_mention(*two) for two in page) for page in pairs):
                continue
            agrees = any(letters(one.text) == letters(two.text) for page in pairs for one, two in page)
            are_names = all(map(_reads_names, (plan, other)))
            is_distinct = are_names and len(pairs) >= _MIN_PAGES_TO_DIFFER and not agrees
            (differing if is_distinct else competing).append(other.iri)
        settled.append(replace(plan, competes_with=tuple(competing), differs_from=tuple(differing)))
    return settled


def _reads_names(plan: FieldPlan) -> bool:
    return any(source.finder in (DATA.person, DATA.organisation, DATA.properName) for source in plan.scores)
