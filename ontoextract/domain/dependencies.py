"""Which concepts, data extractors and fields each piece of knowledge draws on."""

from collections.abc import Iterable, Iterator, Mapping

from pyoxigraph import NamedNode

from ontoextract.domain.model import (
    Alone,
    Between,
    Call,
    Completed,
    DataExtractor,
    Detail,
    Field,
    InformationExtractor,
    Labelled,
    Template,
)
from ontoextract.domain.signals import Signal, finders_in

Uses = Mapping[NamedNode, Iterable[NamedNode]]


def of_signals(signals: Iterable[Signal]) -> list[NamedNode]:
    return finders_in(test for signal in signals for test in signal.tests)


def of_data_extractor(extractor: DataExtractor) -> list[NamedNode]:
    means = extractor.means
    own = means.arguments.values() if isinstance(means, Call) else means if isinstance(means, tuple) else ()
    return [*own, *finders_in(extractor.requirements)]


def of_information_extractor(extractor: InformationExtractor) -> list[NamedNode]:
    match extractor.relation:
        case Alone(datum):
            own = [datum]
        case Labelled(first, second) | Between(first, second):
            own = [first, second]
        case Completed(context, call):
            own = [context, *call.arguments.values()]
    return [*own, *finders_in(extractor.requirements), *of_signals(extractor.signals)]


def of_field(field: Field) -> list[NamedNode]:
    return [
        *(extractor.iri for extractor in field.extractors),
        *field.label_cues,
        *(anchor.finder for anchor in field.anchors),
        *(finder for detail in _details(field.template) for finder in detail.finders),
        *(finder for slot in field.key if isinstance(slot, Detail) for finder in slot.finders),
        *(finder for condition in field.revises_when for finder in finders_in(condition)),
        *of_signals(field.signals),
    ]


def _details(template: Template) -> Iterator[Detail]:
    for _, value in template.statements:
        if isinstance(value, Detail):
            yield value
        elif isinstance(value, Template):
            yield from _details(value)


def reached(start: NamedNode, uses: Uses, stop_at: Iterable[NamedNode]) -> set[NamedNode]:
    """All that `start` draws on, directly or not, without looking behind `stop_at`."""
    ends, found, waiting = set(stop_at), set(), list(uses.get(start, ()))
    while waiting:
        if (iri := waiting.pop()) not in found:
            found.add(iri)
            waiting += () if iri in ends else uses.get(iri, ())
    return found


def in_working_order(fields: Iterable[Field], consults: Mapping[NamedNode, frozenset[NamedNode]]) -> tuple[Field, ...]:
    """Each field after those that it consults. In a cycle, the one written first goes first."""
    waiting, ordered = list(fields), []
    while waiting:
        unsettled = {field.iri for field in waiting}
        others = {iri: (consults[iri] & unsettled) - {iri} for iri in unsettled}
        free = (field for field in waiting if not others[field.iri])
        in_cycle = (field for field in waiting if field.iri in reached(field.iri, others, stop_at=()))
        ordered.append(next(free, None) or next(in_cycle))
        waiting.remove(ordered[-1])
    return tuple(ordered)
