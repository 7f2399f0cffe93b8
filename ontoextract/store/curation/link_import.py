"""A file of identifiers, matched with the shared nodes of the graph."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pyoxigraph import DefaultGraph, Literal, NamedNode, Store

from ontoextract.common.text import words
from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.errors import NotFoundError, OntoextractError, SourceError
from ontoextract.rdf.files import read_rdf
from ontoextract.rdf.namespaces import OWL, RDF, SCHEMA, SKOS, local_name
from ontoextract.sources.tables import read_table
from ontoextract.store.curation.corrector import Corrector
from ontoextract.store.entities import links
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.roster import Roster
from ontoextract.store.lookup import find_entity

_SAME = (OWL.sameAs, SCHEMA.sameAs, SKOS.exactMatch)
_ANY_AUTHORITY = "sameas"


class LinkError(OntoextractError):
    """One entry of a file of links cannot be used."""


@dataclass(frozen=True)
class Entry:
    place: str
    """Its file and its line, or its subject."""
    values: list[tuple[str, str]]
    """Under `id`, `type`, the local name of a property, or the name of an authority; in lower case."""


def read_entries(path: Path) -> list[Entry]:
    if path.suffix.lower() in (".csv", ".tsv", ".txt"):
        return [Entry(f"{path}, line {line}", list(row.items())) for line, row in read_table(path)]
    quads = read_rdf(path)
    if isinstance(quads, SourceError):
        raise quads
    about = defaultdict(list)
    for quad in quads:
        value = quad.object.value if isinstance(quad.object, NamedNode | Literal) else ""
        name = _ANY_AUTHORITY if quad.predicate in _SAME else local_name(quad.predicate).lower()
        about[quad.subject].append((name, local_name(value) if quad.predicate == RDF.type else value))
    return [
        Entry(f"{path}, {subject}", [("id", subject.value), *values] if isinstance(subject, NamedNode) else values)
        for subject, values in about.items()
        if _ANY_AUTHORITY in dict(values)
    ]


class Linker:
    """Serves one file, within one transaction. The whole file is one correction."""

    def __init__(self, roster: Roster, graph: Store) -> None:
        self._roster, self._ledger, self._graph = roster, roster.ledger, graph
        self._base = roster.ledger.setting("base")
        self._rules = [rule for rule in roster.domain.identity.by_class.values() if rule.authorities]
        self._columns = {_ANY_AUTHORITY, *(authority.name for rule in self._rules for authority in rule.authorities)}
        self._index = cache(self._make_index)
        self.correction: int | None = None

    def link(self, name: str, entries: list[Entry]) -> Iterator[tuple[str, int] | SourceError]:
        """For each entry, its node and how many of its identifiers are new."""
        if not any(column in self._columns for entry in entries for column, _ in entry.values):
            known = ", ".join(sorted(self._columns - {_ANY_AUTHORITY}))
            raise LinkError(f"{name} gives no identifier: it needs a column among {known}, or owl:sameAs")
        correction, linked = Corrector(self._roster).record("link", None, name), []
        for entry in entries:
            try:
                with self._ledger.savepoint():
                    path, added = self._link(entry, correction)
            except (LinkError, NotFoundError) as error:
                yield SourceError(entry.place, str(error))
            else:
                linked += [path] * bool(added)
                yield path, added
        if linked:
            self.correction = correction
            links.rejoin(self._roster, linked, Cause(correction=correction))
        else:
            self._ledger.run("DELETE FROM corrections WHERE id = ?", correction)

    def _link(self, entry: Entry, correction: int) -> tuple[str, int]:
        rule, path = self._find(entry)
        added = 0
        for column, written in (pair for pair in entry.values if pair[0] in self._columns):
            fitting = [it for it in rule.authorities if column in (it.name, _ANY_AUTHORITY) and it.iri(written)]
            if not fitting:
                names = " or ".join(it.name for it in rule.authorities)
                raise LinkError(f"'{written}' is no {names} identifier that {path} can have")
            row = (path, fitting[0].iri(written), fitting[0].name, correction)
            added += self._ledger.run("INSERT OR IGNORE INTO links VALUES (?, ?, ?, ?)", *row).rowcount
        if contradiction := links.contradiction(self._ledger, path):
            raise LinkError(contradiction)
        if any(
            other not in self._index(rule)[0] for other in links.joined_with(self._ledger, [path]) if self._is_in(other)
        ):
            raise LinkError(f"{path} would be one with a thing of another class")
        return path, added

    def _find(self, entry: Entry) -> tuple[IdentityRule, str]:
        given = {column: value for column, value in entry.values if column not in self._columns}
        # A spreadsheet may spell it the British way.
        type_ = given.pop("type", "").lower().replace("isation", "ization")
        rules = [rule for rule in self._rules if rule.class_ and rule.class_.value.lower().endswith(type_)]
        if "id" in given:
            path = find_entity(self._ledger, given["id"])
            found = [(rule, path) for rule in self._rules if path in self._index(rule)[0]]
        else:
            columns = {column for column, _ in entry.values} & self._columns - {_ANY_AUTHORITY}
            able = (rule for rule in rules if columns <= {authority.name for authority in rule.authorities})
            found = [(rule, path) for rule in able for path in self._matching(rule, given)]
        if len(found) > 1:
            raise LinkError(f"{', '.join(path for _, path in found[:5])} all fit: tell which by its id")
        if not found:
            raise LinkError("the graph has nothing that fits and can have such identifiers")
        return found[0]

    def _matching(self, rule: IdentityRule, given: dict[str, str]) -> list[str]:
        """Columns that no node of the class has are the user's own."""
        _, by_column = self._index(rule)
        sets = [by_column[name].get(_form(value), set()) for name, value in given.items() if name in by_column]
        return sorted(set.intersection(*sets)) if sets else []

    def _make_index(self, rule: IdentityRule) -> tuple[set[str], dict[str, dict[str, set[str]]]]:
        """The paths of the class's nodes, and those by each property's local name and value."""
        by_column: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        nodes = [quad.subject for quad in self._quads(None, RDF.type, rule.class_)]
        for node in nodes:
            values = [(quad.predicate, quad.object) for quad in self._quads(node, None, None)]
            for step in (aspect.path[0] for aspect in rule.shared_by if aspect.of_holder):
                beside = (
                    it.object for up in self._quads(None, None, node) for it in self._quads(up.subject, step, None)
                )
                values += [(step, quad.object) for part in beside for quad in self._quads(part, None, None)]
            for property_, value in values:
                if isinstance(value, Literal):
                    by_column[local_name(property_).lower()][_form(value.value)].add(
                        node.value.removeprefix(self._base)
                    )
        return {node.value.removeprefix(self._base) for node in nodes}, by_column

    def _is_in(self, path: str) -> bool:
        return bool(self._quads(NamedNode(self._base + path), RDF.type, None))

    def _quads(self, subject: Any, property_: Any, value: Any) -> list[Any]:
        return list(self._graph.quads_for_pattern(subject, property_, value, DefaultGraph()))


def _form(text: str) -> str:
    return " ".join(words(text))
