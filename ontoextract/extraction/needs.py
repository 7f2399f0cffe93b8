"""Tell what a page lacks, so that the signals and the data extractors that need it are not run."""

import re
from collections.abc import Iterator
from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Selector
from ontoextract.domain.extractors.extraction_rules import ExtractionRules
from ontoextract.domain.extractors.signals import Need, needed_by
from ontoextract.page.model import Page, Region, Role

ROLE_TRAITS = {"title": Role.TITLE, "heading": Role.HEADING, "item": Role.ITEM, "row": Role.ROW}
_REGION_TRAITS = {"navigation": Region.NAVIGATION, "footer": Region.FOOTER}


class _Needs(NamedTuple):
    """What a page must have for a data extractor to find anything."""

    extractor: NamedNode
    all_of: frozenset[Need]
    one_of: frozenset[NamedNode]
    """Empty unless it is a union."""


def what_page_lacks(page: Page, unmentioned: frozenset[NamedNode], rules: ExtractionRules) -> set[Need]:
    """Return the concepts, traits and names of blocks that a page lacks, and the data extractors that need them."""
    lacking: set[Need] = set(unmentioned)
    lacking.update(_absent_traits(page))
    names = {block.name for block in page.blocks}
    lacking.update(pattern for pattern in _block_patterns(rules) if not any(map(pattern.search, names)))
    for extractor, all_of, one_of in _needs(rules):
        if (one_of and one_of <= lacking) or not lacking.isdisjoint(all_of):
            lacking.add(extractor)
    return lacking


def _absent_traits(page: Page) -> Iterator[str]:
    """Yield traits that no span of the page has."""
    roles, regions = {block.role for block in page.blocks}, {block.region for block in page.blocks}
    yield from (trait for trait, role in ROLE_TRAITS.items() if role not in roles)
    yield from (trait for trait, region in _REGION_TRAITS.items() if region not in regions)
    if page.post_heading is None:
        yield from ("blogPost", "postHeading", "outsidePost")
    if not page.is_mail:
        yield "mail"
    if page.html:
        yield "plainText"
    if not page.struck:
        yield "struckOut"


@cache
def _block_patterns(rules: ExtractionRules) -> set[re.Pattern[str]]:
    return {need for needs in _needs(rules) for need in needs.all_of if isinstance(need, re.Pattern)}


@cache
def _needs(rules: ExtractionRules) -> list[_Needs]:
    """Return the needs of the data extractors that have any, each after those that it needs."""
    needs: dict[Need, _Needs] = {
        iri: _Needs(iri, needed_by(each.requirements), frozenset(each.means if isinstance(each.means, tuple) else ()))
        for iri, each in rules.data_extractors.items()
        if not isinstance(each.means, Selector)  # In an excerpt, a selector has the data of the whole page.
    }
    graph = {iri: all_of | one_of for iri, (_, all_of, one_of) in needs.items()}
    return [needs[iri] for iri in TopologicalSorter(graph).static_order() if graph.get(iri)]
