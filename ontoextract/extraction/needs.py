"""Tell from the concepts that a page lacks which data extractors cannot find anything, without running them."""

from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Selector
from ontoextract.domain.extractors.extraction_rules import ExtractionRules
from ontoextract.domain.extractors.signals import needed_by


class _Needs(NamedTuple):
    """The finders that must find something for a data extractor to do so."""

    all_of: frozenset[NamedNode]
    one_of: frozenset[NamedNode]
    """Empty unless it is a union."""


def fruitless_finders(unmentioned: frozenset[NamedNode], rules: ExtractionRules) -> set[NamedNode]:
    """Return the concepts that a page does not mention, with the data extractors that depend on them."""
    fruitless = set(unmentioned)
    for iri, (all_of, one_of) in _needs(rules).items():
        if (one_of and one_of <= fruitless) or not fruitless.isdisjoint(all_of):
            fruitless.add(iri)
    return fruitless


@cache
def _needs(rules: ExtractionRules) -> dict[NamedNode, _Needs]:
    """Return the needs of the data extractors, each after those that it needs."""
    needs = {
        iri: _Needs(needed_by(each.requirements), frozenset(each.means if isinstance(each.means, tuple) else ()))
        for iri, each in rules.data_extractors.items()
        if not isinstance(each.means, Selector)  # In an excerpt, a selector has the data of the whole page.
    }
    order = TopologicalSorter({iri: all_of | one_of for iri, (all_of, one_of) in needs.items()}).static_order()
    return {iri: needs[iri] for iri in order if iri in needs and any(needs[iri])}
