"""Reading and moving the pointer to the newest snapshot, and opening and removing snapshots.

A reader holds a shared lock on the snapshot that it uses, and the writer removes those that are not locked.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import pyoxigraph
from pyoxigraph import DefaultGraph, NamedNode, Quad, Store

from ontoextract.claims.provenance import statements_of
from ontoextract.domain.vocabularies import VOCABULARY_PREFIX
from ontoextract.rdf.facts import Value
from ontoextract.store.db.codecs import decode_pointer, decode_pointer_format, encode_pointer
from ontoextract.store.db.evidence_file import EvidenceFile
from ontoextract.store.db.migrations import refuse_newer_format
from ontoextract.store.snapshots.checksums import verify_checksums
from ontoextract.store.store_files import POINTER_FILE, SNAPSHOTS_FOLDER, Pointer, locked

ENGINE = "oxigraph " + ".".join(pyoxigraph.__version__.split(".")[:2])
"""Oxigraph's files are not compatible between its minor versions, so a snapshot from another one is built again."""


@dataclass(frozen=True)
class Snapshot:
    """An open, read-only version of the store's graph."""

    graph: Store
    pointer: Pointer
    evidence: EvidenceFile | None
    """None in a snapshot of format 1."""

    def default_graph(self) -> Iterator[Quad]:
        return self.graph.quads_for_pattern(None, None, None, DefaultGraph())

    def values(self, node: NamedNode, property_: NamedNode, graph: NamedNode | None = None) -> Iterator[Value]:
        """Return a node's values for a property, in a named graph or else in the default graph."""
        quads = self.graph.quads_for_pattern(node, property_, None, graph or DefaultGraph())
        return (value for _, _, value in statements_of(quads))

    def source_graphs(self) -> Iterator[NamedNode]:
        """Yield the names of the graphs that hold data: all but those of the vocabularies."""
        vocabularies = self.pointer.base + VOCABULARY_PREFIX
        for name in self.graph.named_graphs():
            if isinstance(name, NamedNode) and not name.value.startswith(vocabularies):
                yield name

    def source_quads(self) -> Iterator[Quad]:
        for name in self.source_graphs():
            yield from self.graph.quads_for_pattern(None, None, None, name)


def read_pointer(folder: Path) -> Pointer | None:
    """Return the pointer, or None if it is missing, damaged or from another engine. Refuse a newer format."""
    try:
        data = (folder / POINTER_FILE).read_bytes()
        refuse_newer_format(folder, decode_pointer_format(data))
        pointer = decode_pointer(data)
    except (FileNotFoundError, NotADirectoryError, ValueError, KeyError, TypeError):
        return None
    return pointer if pointer.engine == ENGINE else None


def write_pointer(folder: Path, pointer: Pointer) -> None:
    """Replace the pointer atomically."""
    pending = folder / f"{POINTER_FILE}.new"
    with pending.open("w", encoding="utf-8") as file:
        file.write(encode_pointer(pointer))
        file.flush()
        os.fsync(file.fileno())
    pending.replace(folder / POINTER_FILE)


@contextmanager
def open_at(folder: Path, pointer: Pointer, *, verify: bool = True) -> Iterator[Snapshot]:
    """Open the files of one snapshot, without locking it. Raise OSError or RuntimeError if they are damaged."""
    path = pointer.path(folder)
    if verify and pointer.format > 1:
        verify_checksums(path)
    with nullcontext() if pointer.format == 1 else closing(EvidenceFile(path, pointer.base)) as evidence:
        yield Snapshot(Store.read_only(str(path)), pointer, evidence)


def open_newest(folder: Path, stack: ExitStack, *, verify: bool = True) -> Snapshot | None:
    """Open the newest snapshot and lock it until the stack is closed. Return None if there is none that opens."""
    tried = None
    # A writer may move the pointer on and remove the old snapshot between any two of these steps.
    while (pointer := read_pointer(folder)) and pointer != tried:
        with suppress(OSError, RuntimeError), ExitStack() as attempt:
            attempt.enter_context(locked(pointer.path(folder), shared=True))
            snapshot = attempt.enter_context(open_at(folder, pointer, verify=verify))
            stack.push(attempt.pop_all())
            return snapshot
        tried = pointer
    return None


def remove_old_snapshots(folder: Path, current: Pointer, even_if_in_use: bool = False) -> None:
    """Remove all snapshots but the current one. One that is being read is normally left for next time."""
    for snapshot in (folder / SNAPSHOTS_FOLDER).iterdir():
        if snapshot.name == current.snapshot or not snapshot.is_dir():
            continue
        if even_if_in_use:
            shutil.rmtree(snapshot)
        else:
            with suppress(BlockingIOError), locked(snapshot):
                shutil.rmtree(snapshot)
