"""Learn cue phrases and weights from training examples, and cross-validate the result."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TypeVar

from ontoextract.authoring.evaluation.evaluate import new_report
from ontoextract.authoring.evaluation.scores import EvaluationReport
from ontoextract.authoring.field_learning.labelled_pages import LabelledPage
from ontoextract.authoring.field_learning.learn_fields import learn_fields
from ontoextract.authoring.field_learning.unfilled_fields import plan_unfilled_fields
from ontoextract.authoring.key_targets import targets_of
from ontoextract.authoring.learning.cue_phrases import propose_cues
from ontoextract.authoring.learning.observations import observe_candidates, observe_labels
from ontoextract.authoring.learning.proposal import Proposal
from ontoextract.authoring.learning.training_examples import TrainingExample
from ontoextract.authoring.trial_domains import extended
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import Labelled
from ontoextract.errors import SourceError
from ontoextract.services import reading
from ontoextract.sources.document import Document
from ontoextract.workers.executors import run_in_order

Observed = TypeVar("Observed")


class Trainer:
    """Learns from one set of examples for one domain."""

    def __init__(
        self, domain: Domain, examples: Sequence[TrainingExample], fits_weights: bool, workers: int | None
    ) -> None:
        self._domain, self._examples, self._fits_weights, self._workers = domain, examples, fits_weights, workers
        self._observations = {
            example.label.file: seen for example, seen in self._observe(observe_labels, domain, examples)
        }
        self._unfilled = plan_unfilled_fields(domain, {key for example in examples for key in example.label.fields})
        self._pages = {
            example.label.file: LabelledPage.read(example.document, example.label, domain)
            for example in examples
            if self._unfilled and example.label.file in self._observations
        }

    def propose(self, examples: Sequence[TrainingExample] | None = None) -> Proposal:
        """Propose cue phrases, weights that suit them, and missing extractors; by default from all examples."""
        examples = self._examples if examples is None else examples
        proposal = Proposal()
        for target in targets_of(self._domain):
            pages = [
                (example.label, self._observations.get(example.label.file, {}).get(target.key, []))
                for example in examples
            ]
            extractor, cues = target.cued_extractor(self._domain), propose_cues(target.key, pages)
            if cues and extractor and isinstance(extractor.relation, Labelled):
                proposal.cues.setdefault(extractor.relation.context, []).extend(cues)
        if self._fits_weights:
            from ontoextract.authoring.learning.weight_fitting import fit_weights  # SciPy is an extra.

            with extended(self._domain, proposal.turtle(self._domain)) as cued:
                options = [(example.label, seen) for example, seen in self._observe(observe_candidates, cued, examples)]
                proposal.weights.update(fit_weights(cued, options))
        if self._unfilled:
            pages_read = [self._pages[example.label.file] for example in examples if example.label.file in self._pages]
            proposal.fields.extend(learn_fields(self._domain, self._unfilled, pages_read))
        return proposal

    def cross_validate(self, folds: int) -> tuple[EvaluationReport, EvaluationReport] | None:
        """Return the scores without and with learning, by k-fold cross-validation. None if examples are too few."""
        subjects = list(dict.fromkeys(example.subject for example in self._examples))
        if (folds := min(folds, len(subjects))) < 2:
            return None
        fold_of = {subject: index % folds for index, subject in enumerate(subjects)}
        before, after = new_report(self._domain), new_report(self._domain)
        self._score(self._domain, self._examples, before)
        for fold in range(folds):
            proposal = self.propose([example for example in self._examples if fold_of[example.subject] != fold])
            with extended(self._domain, proposal.turtle(self._domain)) as taught:
                self._score(taught, [example for example in self._examples if fold_of[example.subject] == fold], after)
        return before, after

    def _score(self, domain: Domain, examples: Sequence[TrainingExample], report: EvaluationReport) -> None:
        pages = reading.extract([example.document for example in examples], domain, as_json, self._workers)
        for example, page in zip(examples, pages, strict=True):
            kind, records = ("unread", []) if isinstance(page, SourceError) else (page["kind"], page["records"])
            report.add(example.label, kind, records[0] if records else {})

    def _observe(
        self, observe: Callable[[str, Document], Observed], domain: Domain, examples: Sequence[TrainingExample]
    ) -> Iterator[tuple[TrainingExample, Observed]]:
        documents = [example.document for example in examples]
        outcomes: Iterator[tuple[Document, Observed | SourceError]]
        outcomes = run_in_order(partial(observe, domain.reference), documents, self._workers)
        for example, (_, seen) in zip(examples, outcomes, strict=True):
            if not isinstance(seen, SourceError):
                yield example, seen
