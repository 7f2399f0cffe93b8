"""The facets and traits that data can have: those of any datum, and those of one finder's."""

import re
from typing import NamedTuple

from ontoextract.crawl.agents import LINK_TRAITS
from ontoextract.errors import KnowledgeError
from ontoextract.extraction.choose import PEER_MEANINGS
from ontoextract.extraction.fact_templates import COMMON_FACETS
from ontoextract.extraction.relate import CONTEXT_TRAITS
from ontoextract.extraction.scoring.ranks import RANK_TRAITS
from ontoextract.extraction.scoring.traits import OF_DATUM, OF_LABEL, OF_LAYOUT, OF_PAGE, meanings
from ontoextract.rdf.namespaces import EX, RDF, local_name
from ontoextract.rdf.turtle import Term, Triples
from ontoextract.recognizers.registry import COMPLETERS, RECOGNIZERS
from ontoextract.recognizers.signatures import Signature, signature_of

COMMON_TRAITS = {
    "the layout": meanings(OF_LAYOUT),
    "the page": meanings(OF_PAGE),
    "the label": meanings(OF_LABEL) | CONTEXT_TRAITS,
    "a candidate among its peers": PEER_MEANINGS,
    "a candidate among its extractor's": RANK_TRAITS,
    "any datum": meanings(OF_DATUM),
}
"""The traits that need no function, with their meanings, by what they describe."""


class Outputs(NamedTuple):
    """The names of the facets and traits that some data can have."""

    facets: frozenset[str]
    traits: frozenset[str]


COMMON_OUTPUTS = Outputs(frozenset(COMMON_FACETS), frozenset().union(*COMMON_TRAITS.values()))


def called_signature(triples: Triples, caller: Term) -> Signature | None:
    """Return what an extractor's function declares; None if it is unknown, broken, or declares nothing."""
    functions = COMPLETERS if triples.objects(caller, EX.fills) else RECOGNIZERS
    try:
        return signature_of(functions.get(triples.text(caller, EX.function)))
    except KnowledgeError:
        return None


def possible_outputs(triples: Triples, finder: Term, seen: set[Term]) -> Outputs | None:
    """Return the facets and traits that a finder's data can have, besides the common ones; None if unknown."""
    seen.add(finder)
    if EX.SiteWrapper in (classes := triples.objects(finder, RDF.type)) or EX.Selection in classes:
        return None
    facets = {local_name(facet) for node in triples.objects(finder, EX.sets) for facet in triples.about(node)}
    traits = set(LINK_TRAITS) if EX.Interest in classes else set()
    named = [*triples.objects(finder, EX.datum), *triples.objects(finder, EX.anyOf)]
    if triples.text(finder, EX.function):
        if (signature := called_signature(triples, finder)) is None or signature.has_open_facets:
            return None
        facets.update(signature.facets)
        traits.update(signature.traits, signature.trait_aliases)
        for argument in triples.objects(finder, EX.argument):
            if triples.text(argument, EX.name) == signature.passes_on:
                named += triples.objects(argument, EX.finder)
    groups = re.findall(r"\(\?P<(\w+)>", triples.text(finder, EX.pattern))
    for source in [
        *triples.subjects(EX.fills, finder),
        *(member for head in named for member in triples.items(head) or [head]),
    ]:
        if source not in seen:
            if not triples.about(source) or (inner := possible_outputs(triples, source, seen)) is None:
                return None
            facets |= inner.facets
            traits |= inner.traits
    return Outputs(frozenset({*facets, *groups}), frozenset({*traits, *groups}))
