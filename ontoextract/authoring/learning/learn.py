"""The use cases of `learn`: propose Turtle from a labelled set, from a store's corrections, or from example values."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path

from ontoextract.authoring.evaluation.scores import EvaluationReport
from ontoextract.authoring.field_plans.samples import with_tested_samples
from ontoextract.authoring.induction.induce_wrapper import induce
from ontoextract.authoring.learning.trainer import Trainer
from ontoextract.authoring.learning.training_examples import (
    TrainingExample,
    all_examples,
    examples_from_corrections,
    examples_from_set,
)
from ontoextract.common.extras import install_command
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import SourceError, UsageError
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.lookup import find_domains
from ontoextract.store.reader import open_ledger
from ontoextract.store.store_domains import store_domains
from ontoextract.workers.executors import IN_PROCESS

_MAX_PAGES_IN_PROCESS = 48
"""Learning reads its pages many times. For so few, starting workers each time costs more than it saves."""


@dataclass(frozen=True)
class LearntTurtle:
    """What `learn` proposes."""

    turtle: str
    cues: int
    weights: int
    cross_validation: tuple[EvaluationReport, EvaluationReport] | None
    """The scores without and with the proposal."""
    fields: tuple[str, ...] = ()
    """The keys that had no extractor, and get some."""


def induce_wrapper(source: str, values: list[tuple[str, str]], domain: str | None) -> str | SourceError:
    """Return the Turtle of a wrapper for the page's site, induced from values as the page shows them."""
    loaded = load_domain(domain or DEFAULT_DOMAIN).compile()
    document = next(read_sources([source]))
    return document if isinstance(document, SourceError) else induce(document, values, loaded)


def load_examples(
    folder: Path | None, store: Path, domain: str | None
) -> tuple[Domain, list[TrainingExample | SourceError]]:
    """Return the domain, and the pages to learn from: the labelled set, or without one the store's corrected pages."""
    if folder:
        return load_domain(domain or DEFAULT_DOMAIN).compile(), list(examples_from_set(folder))
    with open_ledger(store) as ledger:
        names = find_domains(ledger, domain)
    examples: list[TrainingExample | SourceError] = (
        list(examples_from_corrections(store, names[0])) if len(names) == 1 else []
    )
    if all(isinstance(example, SourceError) for example in examples):
        raise UsageError(f"{store} has no corrected value of one domain to learn from: give a SET, or --domain")
    return store_domains(store, names[0])[0].compile(), examples


def learn_from_set(folder: Path, domain: str, *, fit_weights: bool, folds: int) -> LearntTurtle:
    """Learn from a labelled set in this process. Every page must be readable."""
    loaded, examples = load_domain(domain).compile(), all_examples(folder)
    return learn(loaded, examples, fit_weights=fit_weights, folds=folds, workers=IN_PROCESS, on_note=warnings.warn)


def learn(
    domain: Domain,
    examples: Sequence[TrainingExample],
    *,
    fit_weights: bool,
    folds: int,
    workers: int | None,
    on_note: Callable[[str], None],
) -> LearntTurtle:
    """Propose cue phrases and weights, and cross-validate them."""
    if fit_weights and not find_spec("scipy"):
        on_note(f"The weights stay as they are. Fitting them needs the extra 'learn': {install_command('learn')}")
        fit_weights = False
    if workers is None and len(examples) <= _MAX_PAGES_IN_PROCESS:
        workers = IN_PROCESS
    trainer = Trainer(domain, list(examples), fit_weights, workers)
    proposal = trainer.propose()
    cues = sum(map(len, proposal.cues.values()))
    if proposal.fields:
        proposal = replace(proposal, fields=with_tested_samples(domain, proposal.fields))
    keys = tuple(plan.about.key for plan in proposal.fields)
    return LearntTurtle(proposal.turtle(domain), cues, len(proposal.weights), trainer.cross_validate(folds), keys)
