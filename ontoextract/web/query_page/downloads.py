"""The formats in which the query page offers a result as a file."""

from typing import NamedTuple

from ontoextract.sparql import query_types as types


class Download(NamedTuple):
    label: str
    media_type: str

    @property
    def is_flat(self) -> bool:
        """Whether it has flat rows. These suit any query, and their CSV is safe to open in a spreadsheet."""
        return self.media_type in types.FLAT

    @property
    def suits(self) -> str:
        """The results that it can hold: `any`, `rows` or `graph`."""
        if self.is_flat:
            return "any"
        return "graph" if self.media_type in types.FOR_GRAPHS else "rows"


DOWNLOADS = {
    "csv": Download("CSV", types.CSV),
    "json": Download("JSON", types.JSON),
    "jsonl": Download("JSON Lines", types.JSON_LINES),
    "tsv": Download("TSV", types.TSV),
    "srj": Download("SPARQL JSON", types.RESULTS_JSON),
    "srx": Download("SPARQL XML", types.RESULTS_XML),
    "ttl": Download("Turtle", types.TURTLE),
    "nt": Download("N-Triples", types.N_TRIPLES),
    "jsonld": Download("JSON-LD", types.JSON_LD),
    "rdf": Download("RDF/XML", types.RDF_XML),
    "nq": Download("N-Quads", types.N_QUADS),
    "trig": Download("TriG", types.TRIG),
}
"""By the file's extension."""
