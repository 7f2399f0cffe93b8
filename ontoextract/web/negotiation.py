"""Content negotiation (RFC 9110 §12.5.1)."""

from collections.abc import Sequence
from http import HTTPStatus

from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import JSON_LD, RDF_XML, RESULTS_JSON, RESULTS_XML

# Clients often ask for the general type when they mean ours.
_ALSO_KNOWN_AS = {
    RESULTS_JSON: "application/json",
    JSON_LD: "application/json",
    RESULTS_XML: "application/xml",
    RDF_XML: "application/xml",
}


def acceptable(header: str, offered: Sequence[str]) -> tuple[str, ...]:
    """The offered types that the client accepts, best first. The most specific range gives a type its weight."""
    weights = dict(map(_weighted, (header.strip().lower() or "*/*").split(",")))

    def rank(media_type: str) -> tuple[float, int]:
        ranges = (media_type, _ALSO_KNOWN_AS.get(media_type, ""), media_type.partition("/")[0] + "/*", "*/*")
        return next(((weights[name], -index) for index, name in enumerate(ranges) if name and name in weights), (0, 0))

    return tuple(name for name in sorted(offered, key=rank, reverse=True) if rank(name)[0] > 0)


def preferred(headers: Sequence[str], offered: Sequence[str]) -> str:
    """The best of the offered types, by a request's Accept headers."""
    for media_type in acceptable(",".join(headers), offered):
        return media_type
    raise QueryError(f"this is served as {', '.join(offered)}", HTTPStatus.NOT_ACCEPTABLE)


def _weighted(item: str) -> tuple[str, float]:
    name, *parameters = (part.strip() for part in item.split(";"))
    try:
        return name, next((float(parameter[2:]) for parameter in parameters if parameter.startswith("q=")), 1.0)
    except ValueError:
        return name, 0.0
