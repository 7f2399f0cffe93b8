"""Attaching identifiers from a user's file, such as ORCID iDs, to the shared nodes of the graph."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from ontoextract.common.text import words
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.errors import NotFoundError, OntoextractError, SourceError
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA, SKOS, local_name
from ontoextract.rdf.serialization import read_rdf
from ontoextract.sources.csv_table import read_table
from ontoextract.store.entities import identifier_links
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import MemberRepository
from ontoextract.store.entities.redirects import linked_paths
from ontoextract.store.lookup import find_entity

_SAME_AS_PROPERTIES = (OWL.sameAs, SCHEMA.sameAs, SKOS.exactMatch)
_ANY_AUTHORITY = "sameas"
"""The column for an identifier whose authority is told by its form."""
_MAX_LISTED_MATCHES = 5


class LinkError(OntoextractError):
    """A file of links, or one of its entries, cannot be used."""


@dataclass(frozen=True)
class LinkEntry:
    """One row of a table, or one subject of an RDF file: identifiers, and the values that tell whose they are."""

    location: str
    """The file, and the line or subject, for messages."""
    values: list[tuple[str, str]]
    """By column, in lower case: `id`, `type`, the local name of a property, or the name of an authority."""


class _NodeIndex(NamedTuple):
    """The nodes of one class."""

    paths: set[str]
    by_value: dict[str, dict[str, set[str]]]
    """The paths by column, then by normalised value."""


def read_link_file(path: Path) -> list[LinkEntry]:
    """Return the entries of a table or an RDF file."""
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return [LinkEntry(f"{path}, line {line}", list(row.items())) for line, row in read_table(path)]
    quads = read_rdf(path)
    if isinstance(quads, SourceError):
        raise quads
    by_subject = defaultdict(list)
    for quad in quads:
        value = quad.object.value if isinstance(quad.object, NamedNode | Literal) else ""
        column = _ANY_AUTHORITY if quad.predicate in _SAME_AS_PROPERTIES else local_name(quad.predicate).lower()
        by_subject[quad.subject].append((column, local_name(value) if quad.predicate == RDF.type else value))
    entries = []
    for subject, values in by_subject.items():
        if _ANY_AUTHORITY in dict(values):
            own_id = [("id", subject.value)] if isinstance(subject, NamedNode) else []
            entries.append(LinkEntry(f"{path}, {subject}", [*own_id, *values]))
    return entries


class Linker:
    """Imports one file of links, within the caller's transaction. The whole file is one correction."""

    def __init__(self, repository: MemberRepository, graph: Store) -> None:
        self._repository = repository
        self._ledger = repository.ledger
        self._graph = graph
        self._base = repository.ledger.base
        self._rules = [rule for rule in repository.domain.identity.by_class.values() if rule.authorities]
        namings = (rule.naming for rule in repository.domain.identity.by_class.values() if rule.naming)
        self._written_as = [naming.written_as for naming in namings if naming.written_as]
        self._authorities = {authority.name for rule in self._rules for authority in rule.authorities}
        self._identifier_columns = self._authorities | {_ANY_AUTHORITY}
        self._index = cache(self._build_index)

    def link(self, file_name: str, entries: list[LinkEntry]) -> tuple[int | None, list[tuple[str, int] | SourceError]]:
        """Return the correction, or None if nothing was new, and an outcome for each entry.

        An outcome is the path of the entry's node with the number of new identifiers, or the reason for skipping it.
        """
        if not any(column in self._identifier_columns for entry in entries for column, _ in entry.values):
            known = ", ".join(sorted(self._authorities))
            raise LinkError(f"{file_name} gives no identifier: it needs a column among {known}, or owl:sameAs")
        correction = self._ledger.corrections.add("link", self._repository.domain.name, None, file_name, None)
        outcomes: list[tuple[str, int] | SourceError] = []
        linked = []
        for entry in entries:
            try:
                with self._ledger.savepoint():
                    path, added = self._link_entry(entry, correction)
            except (LinkError, NotFoundError) as error:
                outcomes.append(SourceError(entry.location, str(error)))
                continue
            outcomes.append((path, added))
            if added:
                linked.append(path)
        if not linked:
            self._ledger.corrections.delete(correction)
            return None, outcomes
        identifier_links.apply_links(self._repository, linked, Cause(correction=correction))
        return correction, outcomes

    def _link_entry(self, entry: LinkEntry, correction: int) -> tuple[str, int]:
        rule, path = self._find_node(entry)
        added = 0
        for column, text in entry.values:
            if column in self._identifier_columns and self._add_identifier(rule, path, column, text, correction):
                added += 1
        if contradiction := identifier_links.find_contradiction(self._ledger, path):
            raise LinkError(contradiction)
        for other in linked_paths(self._ledger, [path]):
            if self._is_in_graph(other) and other not in self._index(rule).paths:
                raise LinkError(f"{path} would be merged with {other}, which is of another class: check the identifier")
        return path, added

    def _add_identifier(self, rule: IdentityRule, path: str, column: str, text: str, correction: int) -> bool:
        """Give a node an identifier, and return whether that is new."""
        for authority in rule.authorities:
            if column in (authority.name, _ANY_AUTHORITY) and (iri := authority.iri(text)):
                return self._ledger.links.add(path, iri, authority.name, correction)
        names = " or ".join(authority.name for authority in rule.authorities)
        raise LinkError(f"'{text}' is not a valid {names} identifier for {path}")

    def _find_node(self, entry: LinkEntry) -> tuple[IdentityRule, str]:
        """Return the one node that the entry describes, with the rule of its class."""
        given = {column: value for column, value in entry.values if column not in self._identifier_columns}
        # A spreadsheet may use the British spelling.
        type_ = given.pop("type", "").lower().replace("isation", "ization")
        if "id" in given:
            path = find_entity(self._ledger, given["id"])
            matches = [(rule, path) for rule in self._rules if path in self._index(rule).paths]
        else:
            needed = {column for column, _ in entry.values} & self._authorities
            matches = []
            for rule in self._rules:
                is_of_type = rule.class_ and rule.class_.value.lower().endswith(type_)
                if is_of_type and needed <= {authority.name for authority in rule.authorities}:
                    matches += [(rule, path) for path in self._matching_paths(rule, given)]
        if len(matches) > 1:
            listed = ", ".join(path for _, path in matches[:_MAX_LISTED_MATCHES])
            raise LinkError(f"{listed} all match this entry: give the id of the right one")
        if not matches:
            raise LinkError("nothing in the graph matches this entry and can have such identifiers")
        return matches[0]

    def _matching_paths(self, rule: IdentityRule, given: dict[str, str]) -> list[str]:
        """Return the nodes that have all the given values. Columns that no node of the class has are ignored."""
        by_value = self._index(rule).by_value
        matches = [
            by_value[column].get(_normalise(text), set()) for column, text in given.items() if column in by_value
        ]
        return sorted(set.intersection(*matches)) if matches else []

    def _build_index(self, rule: IdentityRule) -> _NodeIndex:
        index = _NodeIndex(set(), defaultdict(lambda: defaultdict(set)))
        for typed in self._quads(None, RDF.type, rule.class_):
            path = typed.subject.value.removeprefix(self._base)
            index.paths.add(path)
            for property_, value in self._identifying_values(rule, typed.subject):
                if isinstance(value, Literal):
                    index.by_value[local_name(property_).lower()][_normalise(value.value)].add(path)
        return index

    def _identifying_values(self, rule: IdentityRule, node: NamedNode) -> list[tuple[NamedNode, object]]:
        """Return a node's own values, and those by which the rule identifies it through the parts that refer to it."""
        values: list[tuple[NamedNode, object]] = [(quad.predicate, quad.object) for quad in self._quads(node)]
        if (naming := rule.naming) and naming.written_as:
            for reference in self._quads(None, None, node):
                values += [(naming.name, quad.object) for quad in self._quads(reference.subject, naming.written_as)]
        for property_ in (comparator.path[0] for comparator in rule.shared_by if comparator.of_holder):
            for reference in self._quads(None, None, node):
                for sibling in self._quads(reference.subject, property_):
                    values += [(property_, quad.object) for quad in self._quads(sibling.object)]
                for written_as in self._written_as:
                    values += [(property_, quad.object) for quad in self._quads(reference.subject, written_as)]
        return values

    def _is_in_graph(self, path: str) -> bool:
        return bool(self._quads(NamedNode(self._base + path), RDF.type))

    def _quads(self, subject: Any, property_: Any = None, value: Any = None) -> list[Any]:
        return list(self._graph.quads_for_pattern(subject, property_, value, DefaultGraph()))


def _normalise(text: str) -> str:
    return " ".join(words(text))
