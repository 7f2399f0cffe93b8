"""Brings the graph up to date with the ledger.

Changes go into a draft, a hard-linked copy of the newest snapshot that no reader sees. A crash can spoil only that.
"""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from pyoxigraph import NamedNode, RdfFormat, Store

from ontoextract.claims.provenance import in_graph, resolve
from ontoextract.rdf.facts import local
from ontoextract.store.curation.saved_searches import drop_index
from ontoextract.store.db.ledger import Ledger, unpack
from ontoextract.store.snapshots import pointer as snapshots
from ontoextract.store.snapshots.pointer import SNAPSHOTS, Pointer

DRAFT = "draft"
PURGE = "purge"
"""A setting that holds until what was forgotten has left every file. Oxigraph keeps deleted text, so it starts anew."""
_BATCH_CHARACTERS = 30_000_000


class Publisher:
    def __init__(self, folder: Path, ledger: Ledger) -> None:
        self._folder = folder
        self._ledger = ledger
        self._base = ledger.setting("base")
        self._draft: Store | None = None
        self._current = self._usable(snapshots.read_pointer(folder))

    def publish(self) -> None:
        """Make a snapshot of all that the ledger holds, unless the newest is one."""
        ledger, last = self._ledger, self._last_entry()
        domains = dict(ledger.run("SELECT name, reference FROM domains"))
        if (base := ledger.setting("base")) != self._base or ledger.setting(PURGE):
            self._base, self._current = base, None
            self.close()
        if not self._current or (self._current.entry, self._current.domains) != (last, domains):
            ledger.sync()  # Nothing may be published that a power cut could take from the ledger.
            pointer = Pointer(f"{last}-{secrets.token_hex(4)}", ledger.setting("id"), last, self._base, domains)
            self._snapshot(pointer)
            snapshots.write_pointer(self._folder, pointer)
            self._current = pointer
        ledger.run("DELETE FROM journal WHERE entry <= ?", last)
        snapshots.remove_old(self._folder, self._current, even_if_read=bool(ledger.setting(PURGE)))
        if ledger.setting(PURGE):
            ledger.scrub()
            drop_index(self._folder)  # Only now is nobody left who reads the old ledger into it.
            ledger.set(PURGE, "")

    def close(self) -> None:
        self._draft = None  # Oxigraph closes a store when the last reference to it goes.
        shutil.rmtree(self._folder / DRAFT, ignore_errors=True)

    def _last_entry(self) -> int:
        return self._ledger.value("SELECT seq FROM sqlite_sequence WHERE name = 'journal'") or 0

    def _usable(self, pointer: Pointer | None) -> Pointer | None:
        """The pointer, if its snapshot opens and the journal leads on from it. If not, the graph is built afresh."""
        if not pointer or (pointer.store, pointer.base) != (self._ledger.setting("id"), self._base):
            return None
        last = self._last_entry()
        first_kept = self._ledger.value("SELECT min(entry) FROM journal") or last + 1
        if first_kept - 1 <= pointer.entry <= last:
            with suppress(OSError, RuntimeError):
                Store.read_only(str(pointer.path(self._folder)))
                return pointer
        return None

    def _snapshot(self, pointer: Pointer) -> None:
        if self._draft is None:
            self.close()
            if self._current:
                Store.read_only(str(self._current.path(self._folder))).backup(self._folder / DRAFT)
            self._draft = Store(self._folder / DRAFT)
        additions = self._catch_up(self._draft, self._current.entry) if self._current else self._everything()
        for batch in _batches(additions):
            self._draft.bulk_load(batch, RdfFormat.TRIG, base_iri=self._base)
        self._draft.flush()
        (self._folder / SNAPSHOTS).mkdir(exist_ok=True)
        self._draft.backup(pointer.path(self._folder))

    def _catch_up(self, draft: Store, reached: int) -> Iterator[str]:
        """Take out of the draft what has been replaced, and return the TriG to put in."""
        journal = self._ledger.run("SELECT graph, replaced FROM journal WHERE entry > ?", reached)
        for graph, replaced in journal:
            if graph and draft.contains_named_graph(name := NamedNode(self._base + graph)):
                draft.remove_graph(name)
            for quad in resolve(unpack(replaced), self._base) if replaced else ():
                draft.remove(quad)
        return self._trig(
            f"WHERE graph IN (SELECT graph FROM journal WHERE entry > {reached:d})",
            f"WHERE path IN (SELECT entity FROM journal WHERE entry > {reached:d})",
        )

    def _everything(self) -> Iterator[str]:
        return self._trig("", "")

    def _trig(self, which_graphs: str, which_entities: str) -> Iterator[str]:
        for graph, claims in self._ledger.run(f"SELECT graph, claims FROM graphs {which_graphs}"):
            yield in_graph(local(graph), unpack(claims))
        for (description,) in self._ledger.run(f"SELECT description FROM entities {which_entities}"):
            yield unpack(description)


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
