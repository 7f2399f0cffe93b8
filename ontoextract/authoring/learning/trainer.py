"""Learning from labelled pages, and measuring on pages that were held out what that is worth."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from ontoextract.authoring.evaluation.evaluate import new_report
from ontoextract.authoring.evaluation.scores import Report
from ontoextract.authoring.key_targets import targets_of
from ontoextract.authoring.learning.cue_phrases import propose_cues
from ontoextract.authoring.learning.observations import sight, weigh_up
from ontoextract.authoring.learning.proposal import Proposal
from ontoextract.authoring.learning.training_examples import Lesson
from ontoextract.claims.outputs import as_json
from ontoextract.domain.domain import Domain, load_domain
from ontoextract.domain.extractors.declarations import Labelled
from ontoextract.errors import SourceError
from ontoextract.rdf.namespaces import OWL
from ontoextract.services import pipeline
from ontoextract.sources.document import Document
from ontoextract.workers.executors import run_in_order

Seen = TypeVar("Seen")


class Teacher:
    def __init__(self, domain: Domain, lessons: Sequence[Lesson], fits_weights: bool, workers: int | None) -> None:
        self._domain, self._lessons, self._fits_weights, self._workers = domain, lessons, fits_weights, workers
        self._sightings = {lesson.label.file: seen for lesson, seen in self._observe(sight, domain, lessons)}

    def propose(self, lessons: Sequence[Lesson] | None = None) -> Proposal:
        lessons = self._lessons if lessons is None else lessons
        proposal = Proposal()
        for target in targets_of(self._domain):
            pages = [(it.label, self._sightings.get(it.label.file, {}).get(target.key, [])) for it in lessons]
            extractor, cues = target.cued_extractor(self._domain), propose_cues(target.key, pages)
            if cues and extractor and isinstance(extractor.relation, Labelled):
                proposal.cues.setdefault(extractor.relation.context, []).extend(cues)
        if self._fits_weights:
            from ontoextract.authoring.learning.weight_fitting import fit_weights  # SciPy is an extra.

            with self._taught(proposal) as cued:
                options = [(lesson.label, seen) for lesson, seen in self._observe(weigh_up, cued, lessons)]
                proposal.weights.update(fit_weights(cued, options))
        return proposal

    def cross_validate(self, folds: int) -> tuple[Report, Report] | None:
        """Before and after. Each page is scored by what the other folds taught. None where there are too few."""
        subjects = list(dict.fromkeys(lesson.subject for lesson in self._lessons))
        if (folds := min(folds, len(subjects))) < 2:
            return None
        fold_of = {subject: place % folds for place, subject in enumerate(subjects)}
        before, after = new_report(self._domain), new_report(self._domain)
        self._score(self._domain, self._lessons, before)
        for fold in range(folds):
            with self._taught(self.propose([it for it in self._lessons if fold_of[it.subject] != fold])) as taught:
                self._score(taught, [it for it in self._lessons if fold_of[it.subject] == fold], after)
        return before, after

    def _score(self, domain: Domain, lessons: Sequence[Lesson], report: Report) -> None:
        pages = pipeline.extract([lesson.document for lesson in lessons], domain, as_json, self._workers)
        for lesson, page in zip(lessons, pages, strict=True):
            kind, records = ("unread", []) if isinstance(page, SourceError) else (page["kind"], page["records"])
            report.add(lesson.label, kind, records[0] if records else {})

    def _observe(
        self, look: Callable[[str, Document], Seen], domain: Domain, lessons: Sequence[Lesson]
    ) -> Iterator[tuple[Lesson, Seen]]:
        documents = [lesson.document for lesson in lessons]
        outcomes: Iterator[tuple[Document, Seen | SourceError]]
        outcomes = run_in_order(partial(look, domain.reference), documents, self._workers)
        for lesson, (_, seen) in zip(lessons, outcomes, strict=True):
            if not isinstance(seen, SourceError):
                yield lesson, seen

    @contextmanager
    def _taught(self, proposal: Proposal) -> Iterator[Domain]:
        with TemporaryDirectory(prefix="ontoextract-") as folder:
            (ontologies := Path(folder, "ontologies")).mkdir()
            header = f"<> {OWL.imports} <{self._domain.folders.import_iri}> .\n"
            (ontologies / "learnt.ttl").write_text(proposal.turtle(self._domain) + header, encoding="utf-8")
            yield load_domain(folder)
