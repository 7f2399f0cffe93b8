"""Keep, of the examples that were made up or quoted for a plan's extractors, one that holds."""

from collections.abc import Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from ontoextract.authoring.checks.example_checks import values_taken
from ontoextract.authoring.field_plans.kinds import Sample
from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.plan_turtle import plans_turtle
from ontoextract.authoring.trial_domains import extended
from ontoextract.domain.domain import Domain


def with_tested_samples(domain: Domain, plans: Sequence[FieldPlan]) -> list[FieldPlan]:
    """Return the plans with the first sample of each source from which its extractor takes the value."""
    with extended(domain, plans_turtle(plans, domain.prefixes)) as trial:
        tested = []
        for plan in plans:
            sources = [source for source in plan.samples if source in plan.scores or source == plan.markup]
            passing = {one: _first_passing(trial, plan.extractor(one), plan.samples[one]) for one in sources}
            tested.append(replace(plan, samples=passing))
        return tested


def _first_passing(domain: Domain, extractor: NamedNode, samples: list[Sample]) -> list[Sample]:
    for sample in samples:
        # A time has no seconds where the property is a string.
        forms = (sample.gives, sample.gives.removesuffix(":00"))
        if gives := next((value for value in values_taken(domain, extractor, sample.text) if value in forms), None):
            return [Sample(sample.text, gives)]
    return []
