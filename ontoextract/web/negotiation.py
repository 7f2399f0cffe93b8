"""Content negotiation (RFC 9110 §12.5.1)."""

from collections.abc import Sequence
from http import HTTPStatus

from ontoextract.errors import QueryError
from ontoextract.sparql.query_types import JSON_LD, RDF_XML, RESULTS_JSON, RESULTS_XML

HTML = "text/html"
VARY_ACCEPT = {"Vary": "Accept"}
"""The header of every negotiated response."""

# Clients often ask for the generic type of a syntax when they mean ours.
_GENERIC_TYPES = {
    RESULTS_JSON: "application/json",
    JSON_LD: "application/json",
    RESULTS_XML: "application/xml",
    RDF_XML: "application/xml",
}


def acceptable_types(accept: str, offered: Sequence[str]) -> tuple[str, ...]:
    """Return the offered media types that an Accept header allows, best first."""
    qualities = dict(map(_parse_media_range, (accept.strip().lower() or "*/*").split(",")))

    def rank(media_type: str) -> tuple[float, int]:
        # The most specific range that matches gives the quality, and also breaks ties.
        ranges = (media_type, _GENERIC_TYPES.get(media_type), media_type.partition("/")[0] + "/*", "*/*")
        for generality, media_range in enumerate(ranges):
            if media_range in qualities:
                return qualities[media_range], -generality
        return 0, 0

    return tuple(media_type for media_type in sorted(offered, key=rank, reverse=True) if rank(media_type)[0] > 0)


def negotiate(accept: str, offered: Sequence[str]) -> str:
    """Return the best of the offered media types for an Accept header, or raise a 406 error."""
    acceptable = acceptable_types(accept, offered)
    if not acceptable:
        formats = ", ".join(dict.fromkeys(offered))
        raise QueryError(f"no acceptable format: ask for one of {formats}", HTTPStatus.NOT_ACCEPTABLE)
    return acceptable[0]


def _parse_media_range(item: str) -> tuple[str, float]:
    """Return the media range and the quality of one item of an Accept header."""
    media_range, *parameters = (part.strip() for part in item.split(";"))
    for parameter in parameters:
        if parameter.startswith("q="):
            try:
                return media_range, float(parameter.removeprefix("q="))
            except ValueError:
                return media_range, 0.0
    return media_range, 1.0
