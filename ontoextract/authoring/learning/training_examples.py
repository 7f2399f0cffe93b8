"""Training examples, taken from a labelled set or from the corrected records of a store."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from ontoextract.authoring.evaluation.labelled_sets import PageLabel, read_labels
from ontoextract.claims.record_views import record_json
from ontoextract.errors import SourceError
from ontoextract.rdf.facts import local
from ontoextract.sources.document import Document
from ontoextract.sources.source_reader import read_sources
from ontoextract.store.entities.members import MemberRepository, open_members
from ontoextract.store.reader import open_ledger


@dataclass(frozen=True)
class TrainingExample:
    """A page with its right values."""

    document: Document
    label: PageLabel
    subject: str
    """What the page is about. Pages with one subject stay in one fold, to prevent leakage."""


def examples_from_set(folder: Path) -> Iterator[TrainingExample | SourceError]:
    for label in read_labels(folder):
        found = next(read_sources([str(folder / label.file)]))
        yield found if isinstance(found, SourceError) else TrainingExample(found, label, label.file)


def all_examples(folder: Path) -> list[TrainingExample]:
    """Return the pages of a labelled set, or raise the error of the first that cannot be opened."""
    examples = []
    for example in examples_from_set(folder):
        if isinstance(example, SourceError):
            raise example
        examples.append(example)
    return examples


def examples_from_corrections(store: Path, domain: str) -> list[TrainingExample]:
    with open_ledger(store) as ledger:
        repository = open_members(ledger, domain)
        entities = dict.fromkeys(map(ledger.iris.follow, ledger.corrections.subjects_with_set_values(domain)))
        return [example for entity in entities for example in _of_entity(repository, entity)]


def _of_entity(repository: MemberRepository, entity: str) -> Iterator[TrainingExample]:
    merged, domain = repository.merged(entity), repository.domain
    record = record_json(merged.facts, local(entity), domain)
    keys = {
        merged.field_name(winner, repository.domain) for winner, *_ in merged.slots.values() if winner.member.correction
    }
    fields = {key: [record[key]] for key in keys & record.keys() if not isinstance(record[key], list | dict)}
    if not fields:
        return
    for version in repository.ledger.readings.versions_of_entity(entity):
        if document := repository.ledger.pages.document(version):
            yield TrainingExample(replace(document, path=None), PageLabel(document.source, None, fields), entity)
