"""Reading a store: one consistent snapshot, whatever a writer does meanwhile."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import DefaultGraph, Quad, Store

from ontoextract.domain.domain import Domain, load_domain
from ontoextract.errors import StoreError
from ontoextract.store.db.ledger import peek_format, require_store
from ontoextract.store.snapshots.pointer import Pointer, read_pointer
from ontoextract.store.store_files import locked


@dataclass(frozen=True)
class Snapshot:
    graph: Store
    pointer: Pointer

    def default_graph(self) -> Iterator[Quad]:
        return self.graph.quads_for_pattern(None, None, None, DefaultGraph())


def store_domains(folder: Path, wanted: str | None = None) -> list[Domain]:
    """The domain that is wanted, which may be one of the store's by its name. Or else all the store's, if any."""
    pointer = read_pointer(folder)
    references = pointer.domains if pointer else {}
    if wanted:
        return [locate_remembered(references[wanted]) if wanted in references else load_domain(wanted)]
    return list(map(locate_remembered, references.values()))


def locate_remembered(reference: str) -> Domain:
    if Path(reference).is_absolute() and not (Path(reference) / "ontologies").is_dir():
        raise StoreError(
            f"the store's domain is no longer at {reference}: "
            "if it has moved, run `ontoextract rebuild --domain NEW` with its new folder"
        )
    return load_domain(reference)


@contextmanager
def open_snapshot(folder: Path) -> Iterator[Snapshot]:
    """The newest snapshot, which stays on disk until it is closed."""
    peek_format(folder)
    with ExitStack() as stack:
        snapshot = _newest(folder, stack)
        if snapshot is None:
            _rebuild(folder)
            snapshot = _newest(folder, stack)
        if snapshot is None:
            raise StoreError(f"{folder}: the store's graph cannot be opened")
        yield snapshot


def _newest(folder: Path, stack: ExitStack) -> Snapshot | None:
    tried = None
    # A writer may move the pointer on and remove the old snapshot between any two of these steps.
    while (pointer := read_pointer(folder)) and pointer != tried:
        with suppress(OSError, RuntimeError), ExitStack() as attempt:
            attempt.enter_context(locked(pointer.path(folder), shared=True))
            snapshot = Snapshot(Store.read_only(str(pointer.path(folder))), pointer)
            stack.push(attempt.pop_all())
            return snapshot
        tried = pointer
    return None


def _rebuild(folder: Path) -> None:
    """A ledger restored from a backup has no graph yet."""
    require_store(folder)
    from ontoextract.store.writer import open_writer

    with open_writer(folder) as writer:
        writer.publish()
