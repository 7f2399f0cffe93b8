"""Compile all of a domain's extraction rules, check their references, and put the fields in evaluation order."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.compiler import compile_case, compile_data_extractor, compile_wrapper
from ontoextract.domain.extractors.concepts import Lexicon
from ontoextract.domain.extractors.declarations import (
    Alone,
    Between,
    Call,
    Case,
    Completed,
    DataExtractor,
    Detail,
    Field,
    InformationExtractor,
    Labelled,
    Template,
    Wrapper,
)
from ontoextract.domain.extractors.signals import Signal, finders_in, finders_in_signals, resources
from ontoextract.domain.extractors.site_wrappers import SiteWrapper, compile_site_wrapper
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples

_Dependencies = Mapping[NamedNode, Iterable[NamedNode]]
"""For each declaration, the concepts, extractors and fields that it names."""


@dataclass(frozen=True, eq=False)
class ExtractionRules:
    """All that extraction needs of a domain. A *finder* is a concept, a data extractor or a field."""

    lexicon: Lexicon
    data_extractors: Mapping[NamedNode, DataExtractor]
    wrappers: tuple[Wrapper, ...]
    """Those for a page's own subject first, then those for its entries."""
    sites: tuple[SiteWrapper, ...]
    cases: tuple[Case, ...]
    fields: frozenset[NamedNode]
    field_dependencies: Mapping[NamedNode, frozenset[NamedNode]]
    """For each field and data extractor, the fields whose values it depends on."""
    contexts: Mapping[NamedNode, tuple[NamedNode, ...]]
    """For each finder of data, every context that may label those data."""

    @cached_property
    def dependent_extractors(self) -> Mapping[NamedNode, list[NamedNode]]:
        """For each field, the data extractors that depend on its value."""
        return {
            field: [extractor for extractor in self.data_extractors if field in self.field_dependencies[extractor]]
            for field in self.fields
        }

    @cached_property
    def dependent_fields(self) -> Mapping[NamedNode, set[NamedNode]]:
        """For each field, the fields that depend on its value."""
        return {
            field: {other for other in self.fields if field in self.field_dependencies[other]} for field in self.fields
        }

    @cached_property
    def first_signals(self) -> list[list[Signal]]:
        """For each case, the signals that can be evaluated before any field has a value."""
        need_fields = self.fields | {finder for finder, fields in self.field_dependencies.items() if fields}
        return [
            [signal for signal in case.signals if need_fields.isdisjoint(finders_in(signal.tests))]
            for case in self.cases
        ]


def compile_extraction_rules(triples: Triples, folder: Path) -> ExtractionRules:
    """Compile the rules, or raise `KnowledgeError` at the first mistake. `folder` is named in error messages."""
    lexicon = Lexicon(triples)
    data_extractors = {
        resource.iri: compile_data_extractor(resource) for resource in resources(triples, EX.DataExtractor)
    }
    wrappers = [compile_wrapper(resource) for resource in resources(triples, EX.Wrapper)]
    cases = tuple(compile_case(resource) for resource in resources(triples, EX.Case))
    if not wrappers or not cases:
        raise KnowledgeError(f"{folder}: a domain needs at least one ex:Wrapper and one ex:Case")
    fields = {field.iri: field for wrapper in wrappers for field in wrapper.fields}

    dependencies = _direct_dependencies(data_extractors.values(), list(fields.values()), cases, wrappers)
    _check_references(triples, dependencies, known={*dependencies, *lexicon.concepts})
    reachable = {iri: _reachable(iri, dependencies, stop_at=fields) for iri in (*data_extractors, *fields)}
    for iri in data_extractors:
        if iri in reachable[iri]:
            raise triples.mistake(iri, "is defined in terms of itself")
    field_dependencies = {iri: frozenset(fields.keys() & finders) for iri, finders in reachable.items()}

    wrappers.sort(key=lambda wrapper: bool(wrapper.entry_marks))
    ordered = tuple(
        replace(wrapper, fields=_in_dependency_order(wrapper.fields, field_dependencies)) for wrapper in wrappers
    )
    return ExtractionRules(
        lexicon=lexicon,
        data_extractors=data_extractors,
        wrappers=ordered,
        sites=tuple(compile_site_wrapper(resource, ordered) for resource in resources(triples, EX.SiteWrapper)),
        cases=cases,
        fields=frozenset(fields),
        field_dependencies=field_dependencies,
        contexts=_contexts_by_finder(fields.values()),
    )


def _direct_dependencies(
    data_extractors: Iterable[DataExtractor], fields: list[Field], cases: Iterable[Case], wrappers: list[Wrapper]
) -> _Dependencies:
    found = {extractor.iri: _used_by_data_extractor(extractor) for extractor in data_extractors}
    for field in fields:
        for extractor in field.extractors:
            found[extractor.iri] = _used_by_information_extractor(extractor)
    found |= {field.iri: _used_by_field(field) for field in fields}
    found |= {case.iri: finders_in_signals(case.signals) for case in cases}
    found |= {rule.iri: finders_in(rule.requirements) for wrapper in wrappers for rule in wrapper.rules}
    for wrapper in wrappers:
        found[wrapper.iri] = [*wrapper.entry_marks, *wrapper.entry_openers, *finders_in(wrapper.requirements)]
    return found


def _used_by_data_extractor(extractor: DataExtractor) -> list[NamedNode]:
    finders: list[NamedNode] = []
    if isinstance(extractor.means, Call):
        finders += extractor.means.arguments.values()
    elif isinstance(extractor.means, tuple):
        finders += extractor.means
    return [*finders, *finders_in(extractor.requirements)]


def _used_by_information_extractor(extractor: InformationExtractor) -> list[NamedNode]:
    match extractor.relation:
        case Alone(datum):
            finders = [datum]
        case Labelled(first, second) | Between(first, second):
            finders = [first, second]
        case Completed(context, call):
            finders = [context, *call.arguments.values()]
    return [*finders, *finders_in(extractor.requirements), *finders_in_signals(extractor.signals)]


def _used_by_field(field: Field) -> list[NamedNode]:
    return [
        *(extractor.iri for extractor in field.extractors),
        *field.label_cues,
        *(anchor.finder for anchor in field.anchors),
        *(finder for detail in _details_in(field.template) for finder in _finders_of_detail(detail)),
        *(finder for slot in field.key if isinstance(slot, Detail) for finder in _finders_of_detail(slot)),
        *(finder for condition in (*field.revises_when, *field.corrects_when) for finder in finders_in(condition)),
        *finders_in_signals(field.signals),
    ]


def _finders_of_detail(detail: Detail) -> Iterator[NamedNode]:
    yield from detail.finders
    yield from finders_in(detail.requirements)
    for other in filter(None, (*detail.fallbacks, detail.qualifier)):
        yield from _finders_of_detail(other)


def _details_in(template: Template) -> Iterator[Detail]:
    for _, value in template.statements:
        if isinstance(value, Detail):
            yield value
        elif isinstance(value, Template):
            yield from _details_in(value)


def _check_references(triples: Triples, dependencies: _Dependencies, known: set[NamedNode]) -> None:
    """Raise an error for a finder that is not declared, and for an extractor or field that belongs to nothing."""
    for iri, finders in dependencies.items():
        for finder in finders:
            if finder not in known:
                raise triples.mistake(iri, f"uses {triples.short(finder)}, which is not a concept, extractor or field")
    for class_, link, owner in (
        (EX.InformationExtractor, "ex:fills", "ex:Field"),
        (EX.Field, "ex:wrapper", "ex:Wrapper"),
    ):
        for iri in triples.instances(class_):
            if iri not in known:
                raise triples.mistake(iri, f"needs {link} to name an {owner}")


def _reachable(start: NamedNode, dependencies: _Dependencies, stop_at: Iterable[NamedNode] = ()) -> set[NamedNode]:
    """Return all that `start` depends on, directly or not, without following the dependencies of `stop_at`."""
    leaves = set(stop_at)
    found = set()
    pending = list(dependencies.get(start, ()))
    while pending:
        iri = pending.pop()
        if iri not in found:
            found.add(iri)
            if iri not in leaves:
                pending += dependencies.get(iri, ())
    return found


def _in_dependency_order(
    fields: Iterable[Field], dependencies: Mapping[NamedNode, frozenset[NamedNode]]
) -> tuple[Field, ...]:
    """Sort the fields topologically. Of the fields in a cycle, the one that was written first goes first."""
    pending, ordered = list(fields), []
    while pending:
        pending_iris = {field.iri for field in pending}
        blockers = {iri: (dependencies[iri] & pending_iris) - {iri} for iri in pending_iris}
        ready = (field for field in pending if not blockers[field.iri])
        in_cycle = (field for field in pending if field.iri in _reachable(field.iri, blockers))
        ordered.append(next(ready, None) or next(in_cycle))
        pending.remove(ordered[-1])
    return tuple(ordered)


def _contexts_by_finder(fields: Iterable[Field]) -> dict[NamedNode, tuple[NamedNode, ...]]:
    contexts: dict[NamedNode, list[NamedNode]] = {}
    for field in fields:
        for extractor in field.extractors:
            relation = extractor.relation
            if isinstance(relation, Labelled):
                contexts.setdefault(relation.datum, []).extend((relation.context, *field.label_cues))
    return {finder: tuple(dict.fromkeys(labels)) for finder, labels in contexts.items()}
