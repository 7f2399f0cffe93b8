"""Writing snapshots: bringing the graph up to date with the ledger.

Changes go into a draft, a hard-linked copy of the newest snapshot that no reader sees. A crash can damage only that.
"""

import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Store

from ontoextract.claims.provenance import parse_relative, published_turtle, wrap_in_graph
from ontoextract.rdf.facts import local
from ontoextract.store.db.evidence_file import write_evidence_file
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.migrations import current_format
from ontoextract.store.snapshots.checksums import write_checksums
from ontoextract.store.snapshots.domain_statements import DomainStatements
from ontoextract.store.snapshots.pointer import ENGINE, open_at, read_pointer, remove_old_snapshots, write_pointer
from ontoextract.store.store_files import DRAFT_FOLDER, POINTER_FILE, SNAPSHOTS_FOLDER, Pointer, drop_index

_BATCH_CHARACTERS = 30_000_000


class SnapshotBuilder:
    """Writes a store's snapshots. Only the holder of the store's lock may use one."""

    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self._ledger = ledger
        self._base = ledger.base
        self._draft: Store | None = None
        pointer = read_pointer(folder)
        is_readable = pointer is not None and _is_readable(folder, pointer)
        if not is_readable and (folder / POINTER_FILE).exists():
            print(f"{folder}: the graph's files cannot be read: building it again from the ledger.", file=sys.stderr)
        self._current = pointer if pointer and is_readable and self._can_build_on(pointer) else None
        """The snapshot from which the next one starts. With none, the graph is built from scratch."""

    def write_snapshot(self) -> None:
        """Write a snapshot of all that the ledger holds, unless the newest one is up to date."""
        ledger = self._ledger
        last_entry, domains = ledger.journal.last_entry(), ledger.domains.references()
        # Oxigraph keeps deleted text in its files, so after something is forgotten the graph is built from scratch.
        is_purge_due = ledger.settings.is_purge_due()
        statements = DomainStatements(domains.values())
        has_other_vocabulary = self._current is not None and self._current.vocabulary != statements.digest
        if ledger.base != self._base or is_purge_due or has_other_vocabulary:
            self._base, self._current = ledger.base, None
            self.close()
        if not self._current or self._current.entry != last_entry or self._current.domains != domains:
            ledger.sync()  # Readers must never see what a power cut could still take from the ledger.
            name = f"{last_entry}-{secrets.token_hex(4)}"
            pointer = Pointer(
                name, ledger.store_id, last_entry, self._base, domains, ENGINE, current_format(), statements.digest
            )
            self._build(pointer, statements)
            write_pointer(self._folder, pointer)
            self._current = pointer
        ledger.journal.delete_up_to(last_entry)
        remove_old_snapshots(self._folder, self._current, even_if_in_use=is_purge_due)
        if is_purge_due:
            ledger.vacuum()
            drop_index(self._folder)  # Only after the vacuum can nobody still be indexing the old ledger.
            ledger.settings.set_purge_due(False)

    def close(self) -> None:
        """Discard the draft."""
        self._draft = None  # Oxigraph closes a store when the last reference to it goes.
        shutil.rmtree(self._folder / DRAFT_FOLDER, ignore_errors=True)

    def _can_build_on(self, pointer: Pointer) -> bool:
        """Return whether the snapshot is of this ledger and format, and is continued by the journal."""
        if pointer.store != self._ledger.store_id or pointer.base != self._base or pointer.format != current_format():
            return False
        last_entry = self._ledger.journal.last_entry()
        first_kept = self._ledger.journal.first_entry() or last_entry + 1
        return first_kept - 1 <= pointer.entry <= last_entry

    def _build(self, pointer: Pointer, statements: DomainStatements) -> None:
        """Bring the draft up to date, copy it to the pointer's folder, and add the evidence and the checksums."""
        if self._draft is None:
            self.close()  # A crash may have left a draft behind.
            if self._current:
                Store.read_only(str(self._current.path(self._folder))).backup(self._folder / DRAFT_FOLDER)
            self._draft = Store(self._folder / DRAFT_FOLDER)
        reached = self._current.entry if self._current else None
        if reached is None:
            self._draft.bulk_extend(statements.vocabulary_quads(self._base))
            descriptions = self._ledger.entities.descriptions()
        else:
            descriptions = self._added_lines(reached, self._remove_replaced(self._draft, reached, statements))
        for batch in _batches(chain(self._graphs(reached, statements), map(statements.with_implied, descriptions))):
            self._draft.bulk_load(batch, RdfFormat.TRIG, base_iri=self._base)
        self._draft.flush()
        (self._folder / SNAPSHOTS_FOLDER).mkdir(exist_ok=True)
        self._draft.backup(pointer.path(self._folder))
        previous = self._current.path(self._folder) if self._current else None
        evidence = self._ledger.entities.encoded_evidence(reached)
        write_evidence_file(pointer.path(self._folder), previous, evidence, self._ledger.revisions.up_to(pointer.entry))
        write_checksums(pointer.path(self._folder), previous)

    def _remove_replaced(self, draft: Store, reached: int, statements: DomainStatements) -> set[str]:
        """Remove the graphs that changed after this entry of the journal, and the lines that descriptions have lost.

        Return those lines, with the ones that they imply.
        """
        for path in self._ledger.journal.changed_graphs(reached):
            if draft.contains_named_graph(graph := NamedNode(self._base + path)):
                draft.remove_graph(graph)
        removed = set()
        for old, new in self._ledger.journal.changed_descriptions(reached):
            if old and (lost := _lines_not_in(old, _lines(new))):
                for quad in parse_relative(lost, self._base):
                    statements.remove(draft, quad)
                removed |= _lines(statements.with_implied(lost))
        return removed

    def _graphs(self, reached: int | None, statements: DomainStatements) -> Iterator[str]:
        """Yield, as TriG, the named graphs that changed after this entry of the journal; or all, if there is none."""
        for name, facts in self._ledger.readings.graphs(reached):
            yield wrap_in_graph(name, published_turtle(name, facts, statements.hints))
        for graph in self._ledger.journal.graphs(reached):
            yield wrap_in_graph(local(graph.path), graph.turtle)

    def _added_lines(self, reached: int, removed: set[str]) -> Iterator[str]:
        """Yield what the draft lacks of each description that changed. Another one may have lost a line that it has."""
        for old, new in self._ledger.journal.changed_descriptions(reached):
            yield _lines_not_in(new, _lines(old) - removed) if old else new


def _lines(description: str) -> set[str]:
    return set(description.split("\n"))


def _lines_not_in(description: str, others: set[str]) -> str:
    return "".join(f"{line}\n" for line in description.split("\n") if line and line not in others)


def _is_readable(folder: Path, pointer: Pointer) -> bool:
    with suppress(OSError, RuntimeError), open_at(folder, pointer):
        return True
    return False


def _batches(texts: Iterable[str]) -> Iterator[str]:
    batch: list[str] = []
    size = 0
    for text in texts:
        batch.append(text)
        size += len(text)
        if size >= _BATCH_CHARACTERS:
            yield "".join(batch)
            batch, size = [], 0
    if batch:
        yield "".join(batch)
