"""What is asked of a graph, and what comes back."""

from dataclasses import dataclass, field

RESULTS_JSON, RESULTS_XML = "application/sparql-results+json", "application/sparql-results+xml"
JSON, JSON_LINES = "application/json", "application/x-ndjson"
CSV, TSV = "text/csv", "text/tab-separated-values"
TURTLE, N_TRIPLES, JSON_LD, RDF_XML = (
    "text/turtle",
    "application/n-triples",
    "application/ld+json",
    "application/rdf+xml",
)

FOR_ROWS = (RESULTS_JSON, RESULTS_XML, CSV, TSV)
FOR_GRAPHS = (TURTLE, N_TRIPLES, JSON_LD, RDF_XML)
FLAT = (JSON, JSON_LINES, CSV)


@dataclass(frozen=True)
class Question:
    query: str
    accept: tuple[str, ...]
    """Media types, best first. The first that fits the query's form is used."""
    prefixes: dict[str, str] = field(default_factory=dict)
    """Those that the query may use without declaring them."""
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()
    flat: bool = False
    """Plain values in rows, whatever the query's form, in place of the formats of the specification."""


@dataclass(frozen=True)
class Answer:
    media_type: str
    content: bytes
