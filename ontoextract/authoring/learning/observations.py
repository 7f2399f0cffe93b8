"""Collect the training data of one page: label words and feature vectors. This runs in the workers."""

from collections.abc import Container, Iterator
from dataclasses import dataclass, replace

from pyoxigraph import NamedNode

from ontoextract.authoring.key_targets import KeyTarget, targets_of
from ontoextract.common.text import Span, words
from ontoextract.domain.domain import load_domain
from ontoextract.domain.extractors.declarations import Case, Field, InformationExtractor, Labelled
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import score_candidates
from ontoextract.extraction.forwarding import day_written
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.record_builder import fill_fields
from ontoextract.extraction.relate import complete_year
from ontoextract.extraction.scoring.signal_tests import strengths
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import local_name
from ontoextract.sources.document import Document

Weight = tuple[str, str]
"""Identifies a weight: its owner's IRI and its signal's name. The name is empty for the starting score."""
Features = dict[Weight, float]
KIND = "kind"
_MAX_LABEL_WORDS = 12


@dataclass(frozen=True)
class Observation:
    """A datum that could be a key's value, with the words beside it."""

    value: str
    words: tuple[str, ...]
    language: str
    is_cued: bool


@dataclass(frozen=True)
class ScoredOption:
    """A candidate for a key, as a feature vector."""

    value: str | None
    features: Features
    rivals: tuple[Features, ...] = ()
    """The other roles that its datum could serve."""


def observe_labels(domain_reference: str, document: Document) -> dict[str, list[Observation]]:
    """Return, for each key, the data that could fill it and the words of their labels."""
    workspace = _workspace(domain_reference, document)
    return (
        {target.key: list(_observations(target, workspace)) for target in targets_of(workspace.domain)}
        if workspace
        else {}
    )


def observe_candidates(
    domain_reference: str, document: Document, keys: Container[str] | None = None
) -> dict[str, list[ScoredOption]]:
    """Return the candidates for the page's kind, and for each key: by default, for all."""
    if not (workspace := _workspace(domain_reference, document)):
        return {}
    cases = workspace.domain.extraction.cases
    targets = [target for target in targets_of(workspace.domain) if keys is None or target.key in keys]
    options = {
        KIND: [
            ScoredOption(local_name(case.kind).lower(), _features(case, [workspace.whole_page], workspace)[0])
            for case in cases
        ]
    }
    for field in dict.fromkeys(target.field for target in targets):
        found = _field_features(field, workspace)
        for target in (target for target in targets if target.field is field):
            options[target.key] = [
                ScoredOption(target.value(candidate, workspace), features, _rivals(target, candidate, found))
                for candidate, features in found.items()
                if target.admits(candidate) and target.has_default_details(candidate, workspace)
            ]
    return options


def _workspace(domain_reference: str, document: Document) -> PageWorkspace | None:
    page, domain = read_page(document), load_domain(domain_reference)
    workspace = PageWorkspace(replace(page, written=day_written(page, domain.extraction.lexicon)), domain)
    if not workspace.page.blocks:
        return None
    for wrapper in workspace.domain.extraction.wrappers:
        if not wrapper.entry_marks:
            fill_fields(wrapper, workspace)
    return workspace


def _observations(target: KeyTarget, workspace: PageWorkspace) -> Iterator[Observation]:
    extractor = target.cued_extractor(workspace.domain)
    if not extractor or not isinstance(relation := extractor.relation, Labelled):
        return
    for found in workspace.find(relation.datum):
        datum = complete_year(found, target.field.anchors, workspace)
        if extractor.facet in datum.facets:
            datum = replace(datum, facets={**datum.facets, "value": datum.facets[extractor.facet]})
        if value := target.value(Candidate(datum, relation.datum), workspace):
            label = _label(found, relation.datum, workspace)
            beside = words(workspace.page[label])
            near = beside[-_MAX_LABEL_WORDS:] if label.start < datum.start else beside[:_MAX_LABEL_WORDS]
            yield Observation(
                value, tuple(near), workspace.languages[0], bool(workspace.within(relation.context, label))
            )


def _label(datum: Span, finder: NamedNode, workspace: PageWorkspace) -> Span:
    """Return the datum's label, or else the line above: a label there is found only once its words are cues."""
    if label := workspace.labels(finder).of(datum):
        return label.spans[0]
    above = workspace.page.index_at(datum.start) - 1
    return workspace.page.blocks[above] if above >= 0 and not workspace.labels(finder).is_entry(above) else Span(0, 0)


def _rivals(target: KeyTarget, candidate: Candidate, found: dict[Candidate, Features]) -> tuple[Features, ...]:
    others = (other for other in found if other.datum.start == candidate.datum.start)
    return tuple(found[other] for other in others if not target.admits(other))


def _field_features(field: Field, workspace: PageWorkspace) -> dict[Candidate, Features]:
    """Return the field's candidates, best first, each with its features."""
    candidates = score_candidates(field, workspace)
    found = dict(zip(candidates, _features(field, candidates, workspace), strict=True))
    for extractor in field.extractors:
        own = [candidate for candidate in candidates if candidate.extractor == extractor.iri]
        for candidate, features in zip(own, _features(extractor, own, workspace), strict=True):
            found[candidate] |= features
    return found


def _features(
    owner: Case | Field | InformationExtractor, candidates: list[Candidate], workspace: PageWorkspace
) -> list[Features]:
    """Return, for each candidate, the strength of each of the owner's signals that holds."""
    found: list[Features] = [{} if isinstance(owner, Field) else {(owner.iri.value, ""): 1.0} for _ in candidates]
    for signal in owner.signals if candidates else ():
        weight = owner.iri.value, signal.name
        for features, strength in zip(found, strengths(signal.tests, candidates, workspace), strict=True):
            if strength:
                features[weight] = float(strength)
    return found
