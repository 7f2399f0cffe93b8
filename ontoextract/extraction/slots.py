"""The value that a candidate gives to a slot of a template or of a key."""

from pyoxigraph import Literal, NamedNode

from ontoextract.common.text import Span, words
from ontoextract.domain.extractors.declarations import Detail, Facet, Slot
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scopes import spans_of
from ontoextract.extraction.scoring import found_in
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.scene import Datum, Value

_LONGEST_LABEL = 120

RdfValue = NamedNode | Literal


def fill(slot: Slot, candidate: Candidate, workspace: Workspace) -> tuple[tuple[RdfValue, ...], Span | None]:
    """The values, and where they stand if that is not with the candidate."""
    if isinstance(slot, Detail):
        return _detail(slot, candidate, workspace)
    if slot == Facet("label"):
        spans = spans_of("inLabel", candidate, workspace)
        cued = [span for span in spans if candidate.cue and span.contains(candidate.cue)] or spans[:1]
        text = " ".join(word for span in cued for word in workspace.page[span].split())
        return ((Literal(text),) if 0 < len(text) <= _LONGEST_LABEL else ()), None
    return _facet(candidate.datum, slot.name, workspace), None


def _detail(detail: Detail, candidate: Candidate, workspace: Workspace) -> tuple[tuple[RdfValue, ...], Span | None]:
    for scope in detail.scopes:
        for finder in detail.finders:
            for datum in found_in(scope, finder, candidate, workspace):
                return _facet(datum, detail.facet, workspace), datum
    return (() if detail.default is None else (detail.default,)), None


def _facet(datum: Datum, name: str, workspace: Workspace) -> tuple[RdfValue, ...]:
    built_in = {"text": workspace.page[datum], "slug": "-".join(words(datum.text))}
    value = built_in.get(name) or datum.facets.get(name, ())
    return tuple(map(_as_term, value if isinstance(value, tuple) else (value,)))


def _as_term(value: Value) -> RdfValue:
    if isinstance(value, bool):
        return Literal(str(value).lower(), datatype=XSD.boolean)
    if isinstance(value, int):
        return Literal(str(value), datatype=XSD.integer)
    return Literal(" ".join(value.split())) if isinstance(value, str) else value
