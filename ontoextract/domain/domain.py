"""A domain's knowledge, compiled and checked."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.domain import compiler, dependencies
from ontoextract.domain.folders import DEFAULT_DOMAIN, DomainFolders, locate
from ontoextract.domain.lexicon import Lexicon
from ontoextract.domain.model import Case, DataExtractor, Field, Labelled, Wrapper
from ontoextract.domain.signals import Signal, finders_in
from ontoextract.domain.sites import SiteWrapper, site_wrapper
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples


@dataclass(frozen=True, eq=False)
class Domain:
    folders: DomainFolders
    triples: Triples
    lexicon: Lexicon
    data_extractors: Mapping[NamedNode, DataExtractor]
    wrappers: tuple[Wrapper, ...]
    """Those for a page's own subject first, then those for its entries."""
    sites: tuple[SiteWrapper, ...]
    cases: tuple[Case, ...]
    fields: frozenset[NamedNode]
    consults: Mapping[NamedNode, frozenset[NamedNode]]
    """For each field and data extractor, the fields whose values it draws on."""
    contexts: Mapping[NamedNode, tuple[NamedNode, ...]]
    """For each finder of data, every context that may label them."""

    @cached_property
    def drawing_on(self) -> Mapping[NamedNode, list[NamedNode]]:
        """For each field, the data extractors that consult it."""
        return {field: [it for it in self.data_extractors if field in self.consults[it]] for field in self.fields}

    @cached_property
    def first_signals(self) -> list[list[Signal]]:
        """For each case, the signals that need no field's value."""
        about_facts = self.fields | {finder for finder, fields in self.consults.items() if fields}
        return [[it for it in case.signals if about_facts.isdisjoint(finders_in(it.tests))] for case in self.cases]

    @property
    def name(self) -> str:
        return self.folders.name


def load_domain(domain: str | Path = DEFAULT_DOMAIN) -> Domain:
    """A shipped domain by name, or a user's by its folder. Each is read once in a process."""
    return _compile(locate(domain))


@cache
def _compile(folders: DomainFolders) -> Domain:
    triples = folders.ontology()
    lexicon = Lexicon(triples)
    data = {it.iri: compiler.data_extractor(it) for it in compiler.resources(triples, EX.DataExtractor)}
    wrappers = [compiler.wrapper(it) for it in compiler.resources(triples, EX.Wrapper)]
    cases = tuple(compiler.case(it) for it in compiler.resources(triples, EX.Case))
    if not wrappers or not cases:
        raise KnowledgeError(f"{folders.ontologies}: a domain needs at least one ex:Wrapper and one ex:Case")
    fields = {field.iri: field for wrapper in wrappers for field in wrapper.fields}
    extractors = {extractor.iri: extractor for field in fields.values() for extractor in field.extractors}

    uses = {iri: dependencies.of_data_extractor(extractor) for iri, extractor in data.items()}
    uses |= {iri: dependencies.of_information_extractor(extractor) for iri, extractor in extractors.items()}
    uses |= {iri: dependencies.of_field(field) for iri, field in fields.items()}
    uses |= {case.iri: dependencies.of_signals(case.signals) for case in cases}
    uses |= {rule.iri: finders_in(rule.requirements) for wrapper in wrappers for rule in wrapper.rules}
    uses |= {it.iri: [*it.entry_marks, *it.entry_openers, *finders_in(it.requirements)] for it in wrappers}
    _check_references(triples, uses, known={*uses, *lexicon.concepts})
    reached = {iri: dependencies.reached(iri, uses, stop_at=fields) for iri in (*data, *fields)}
    for iri in data:
        if iri in reached[iri]:
            raise triples.mistake(iri, "is defined by itself")
    consults = {iri: frozenset(fields.keys() & used) for iri, used in reached.items()}

    wrappers.sort(key=lambda it: bool(it.entry_marks))
    ordered = tuple(replace(it, fields=dependencies.in_working_order(it.fields, consults)) for it in wrappers)
    sites = tuple(site_wrapper(it, ordered) for it in compiler.resources(triples, EX.SiteWrapper))
    return Domain(
        folders, triples, lexicon, data, ordered, sites, cases, frozenset(fields), consults, _contexts(fields)
    )


def _check_references(triples: Triples, uses: dependencies.Uses, known: set[NamedNode]) -> None:
    for iri, used in uses.items():
        for finder in used:
            if finder not in known:
                raise triples.mistake(iri, f"uses {triples.short(finder)}, which is no concept, extractor or field")
    for class_, link, owner in (
        (EX.InformationExtractor, "ex:fills", "ex:Field"),
        (EX.Field, "ex:wrapper", "ex:Wrapper"),
    ):
        for iri in triples.instances(class_):
            if iri not in known:
                raise triples.mistake(iri, f"needs {link} to name an {owner}")


def _contexts(fields: Mapping[NamedNode, Field]) -> dict[NamedNode, tuple[NamedNode, ...]]:
    contexts: dict[NamedNode, tuple[NamedNode, ...]] = defaultdict(tuple)
    for field in fields.values():
        for extractor in field.extractors:
            if isinstance(extractor.relation, Labelled):
                contexts[extractor.relation.datum] += (extractor.relation.context, *field.label_cues)
    return {datum: tuple(dict.fromkeys(own)) for datum, own in contexts.items()}
