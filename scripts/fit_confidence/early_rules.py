"""A copy of the domain without its later rules, which stands in for a domain that has not seen the labelled pages.

The rules were written with those pages in view, so the domain itself is almost never wrong on them, and a calibration
on its results would trust everything. Signals and terms are appended to their lists as pages call for them. With the
end of each list cut off, the domain meets known pages more nearly as the whole of it meets new ones.
"""

from collections import defaultdict
from math import ceil
from pathlib import Path

from pyoxigraph import Literal, Quad, RdfFormat, parse, serialize

from ontoextract.rdf.namespaces import EX

KEPT_SHARE = 0.6
_MIN_KEPT = 6


def cut_later_rules(ontologies: Path) -> None:
    """Rewrite the extractors in this folder without the later terms and signals of each list."""
    for path in sorted((ontologies / "extractors").rglob("*.ttl")):
        parser = parse(path=path, format=RdfFormat.TURTLE)
        quads = list(parser)
        terms, signals = set(_later(quads, EX.term)), {quad.object for quad in _later(quads, EX.weighs)}
        kept = [
            # A signal stays, with no weight, since other files refer to it by name.
            Quad(quad.subject, EX.weight, Literal(0))
            if quad.predicate == EX.weight and quad.subject in signals
            else quad
            for quad in quads
            if quad not in terms
        ]
        serialize(kept, path, RdfFormat.TURTLE, prefixes=parser.prefixes)


def _later(quads: list[Quad], predicate: object) -> list[Quad]:
    lists = defaultdict(list)
    for quad in quads:
        if quad.predicate == predicate:
            lists[quad.subject].append(quad)
    return [quad for items in lists.values() for quad in items[max(ceil(KEPT_SHARE * len(items)), _MIN_KEPT) :]]
