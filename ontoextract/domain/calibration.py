"""Calibrations: logistic models that turn what is measured about a value into the probability that it is right."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.signals import Resource
from ontoextract.rdf.facts import Measures, Value
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples

MAX_CONFIDENCE = 0.99
"""No set of labelled pages is large enough to show more."""


class PageMeasure(StrEnum):
    """What is measured about a value on one page. `extraction/confidence.py` defines each."""

    SCORE = "score"
    LEAD = "lead"
    RIVAL = "rival"
    OTHER_ROLE = "otherRole"
    MENTIONS = "mentions"
    OBJECTIONS = "objections"
    CAVEAT = "caveat"
    SIBLINGS = "siblings"
    KIND_LEAD = "kindLead"
    FILLED = "filled"
    PLAIN_TEXT = "plainText"


class MergeMeasure(StrEnum):
    """What is measured about a value that has won among several pages. `identity/merged_confidence.py` defines each."""

    PAGE_ODDS = "pageOdds"
    PAGES = "pages"
    WORDINGS = "wordings"
    CLOSENESS = "closeness"
    RIVAL = "rival"
    DISSENT = "dissent"
    FRONT_PAGE = "frontPage"
    AUXILIARY = "auxiliary"
    MOVED = "moved"
    SIBLINGS = "siblings"


@dataclass(frozen=True)
class Calibration:
    intercept: float
    weights: Mapping[str, float]

    def probability(self, measures: Measures) -> float:
        odds = self.intercept + sum(self.weights.get(name, 0) * value for name, value in measures)
        return min(round(logistic(odds), 2), MAX_CONFIDENCE)


class Calibrations(NamedTuple):
    """A domain's calibrations, each under the class of records and the property that it is for."""

    pages: Mapping[tuple[Value, NamedNode], Calibration]
    merges: Mapping[tuple[Value, NamedNode], Calibration]


def logistic(score: float) -> float:
    return (1 + math.tanh(score / 2)) / 2


def compile_calibrations(triples: Triples) -> Calibrations:
    return Calibrations(
        _compile(triples, EX.PageCalibration, PageMeasure), _compile(triples, EX.MergeCalibration, MergeMeasure)
    )


def _compile(triples: Triples, class_: NamedNode, known: type[StrEnum]) -> dict[tuple[Value, NamedNode], Calibration]:
    calibrations: dict[tuple[Value, NamedNode], Calibration] = {}
    for iri in triples.instances(class_):
        resource, records = Resource(triples, iri), triples.named(iri, EX.forClass)
        properties = [term for term in triples.objects(iri, EX.calibrates) if isinstance(term, NamedNode)]
        if records is None or not properties:
            raise triples.mistake(iri, "needs an ex:forClass, and an ex:calibrates for each property that it is for")
        weights = {
            triples.text(node, EX.measure): resource.number(node, EX.weight)
            for node in triples.objects(iri, EX.coefficient)
        }
        if unknown := sorted(weights.keys() - set(known)):
            raise triples.mistake(iri, f'has the unknown measure "{unknown[0]}": choose from {", ".join(known)}')
        calibration = Calibration(resource.number(iri, EX.intercept), weights)
        calibrations |= {(records, property_): calibration for property_ in properties}
    return calibrations
