"""A query's request, response, media types and limits. `--help` imports this module, so it must stay light."""

from dataclasses import dataclass, field

RESULTS_JSON = "application/sparql-results+json"
RESULTS_XML = "application/sparql-results+xml"
JSON = "application/json"
JSON_LINES = "application/x-ndjson"
CSV = "text/csv"
TSV = "text/tab-separated-values"
TURTLE = "text/turtle"
N_TRIPLES = "application/n-triples"
N_QUADS = "application/n-quads"
TRIG = "application/trig"
JSON_LD = "application/ld+json"
RDF_XML = "application/rdf+xml"

FOR_ROWS = (RESULTS_JSON, RESULTS_XML, CSV, TSV)
"""The media types for SELECT and ASK."""
FOR_GRAPHS = (TURTLE, N_TRIPLES, JSON_LD, RDF_XML, N_QUADS, TRIG)
"""The media types for CONSTRUCT and DESCRIBE."""
FLAT = (JSON, JSON_LINES, CSV)
"""The media types for flat rows."""

KB = 10**3
MB = 10**6


@dataclass(frozen=True)
class QueryRequest:
    """A SPARQL query, with its dataset and the formats in which its result is wanted."""

    query: str
    accept: tuple[str, ...]
    """Media types, best first. The first that suits the query's form is used."""
    prefixes: dict[str, str] = field(default_factory=dict)
    """The prefixes that the query may use without declaring them."""
    default_graphs: tuple[str, ...] = ()
    named_graphs: tuple[str, ...] = ()
    flat: bool = False
    """Whether to return rows of plain values, whatever the query's form, instead of a standard result format."""


@dataclass(frozen=True)
class QueryResponse:
    """A query's serialised result."""

    media_type: str
    content: bytes


@dataclass(frozen=True)
class QueryLimits:
    """The resources that the server allows its queries."""

    timeout_seconds: float = 30
    """How long a query may run, and also how long it may wait for a worker before that."""
    max_memory_mb: int = 2000
    """For each worker."""
    max_query_kb: int = 1000
    max_result_mb: int = 100
    max_queue: int = 64
    """How many queries may wait for a worker."""
    workers: int = 4
