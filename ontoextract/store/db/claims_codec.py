"""How a reading's claims are stored: as compressed JSON, which loads several times faster than Turtle.

The JSON is a list of terms and a list of rows. A row has the positions of a fact's three terms, and then its evidence
if it has any. Formats 1 and 2 stored Turtle, and such a reading stays as it is until its page is read again.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import count

from pyoxigraph import NamedNode

from ontoextract.claims.provenance import claimed_facts, parse_relative
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.store.db import codecs


def encode_claims(facts: Iterable[Fact]) -> bytes:
    positions: dict[Value, int] = defaultdict(count().__next__)
    rows = []
    for subject, property_, value, evidence in facts:
        row: list[object] = [positions[subject], positions[property_], positions[value]]
        if evidence:
            strength = None if evidence.uncalibrated is None else round(evidence.uncalibrated, 2)
            row += evidence.quote, evidence.start, evidence.end, positions[evidence.extractor]
            row += round(evidence.confidence, 3), strength, *codecs.encode_spans(evidence.highlights)
        rows.append(row)
    terms = list(map(codecs.encode_value, positions))
    return codecs.compress_text(json.dumps([terms, rows], ensure_ascii=False, separators=(",", ":")))


@lru_cache(maxsize=512)  # The pages of one snapshot are loaded to be merged, and then to be published.
def decode_claims(graph: NamedNode, data: bytes) -> Facts:
    """Return the facts of this graph, each with its evidence."""
    text = codecs.decompress_text(data)
    if not text.startswith("["):
        return claimed_facts(parse_relative(text))
    stored_terms, rows = json.loads(text)
    terms = list(map(codecs.decode_value, stored_terms))
    facts = []
    for subject, property_, value, *found in rows:
        evidence = None
        if found:
            quote, start, end, extractor, confidence, strength, *spans = found
            highlights = codecs.decode_spans(spans) if spans else ()
            evidence = Evidence(
                quote,
                start,
                end,
                terms[extractor],
                confidence,
                graph=graph,
                uncalibrated=strength,
                highlights=highlights,
            )
        facts.append(Fact(terms[subject], terms[property_], terms[value], evidence))
    return Facts(facts)
