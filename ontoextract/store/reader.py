"""Opening a store for reading. A reader sees one consistent state, whatever a writer does meanwhile.

A store of an older format is upgraded first. If that is not possible, because the folder is read-only, another
process is writing or the ledger is damaged, it is read as it is.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ontoextract.errors import StoreError
from ontoextract.store.db.ledger import DamagedLedgerError, Ledger, connect_for_reading, peek_format, require_store
from ontoextract.store.db.migrations import current_format
from ontoextract.store.snapshots.pointer import Snapshot, open_newest, read_pointer
from ontoextract.store.store_files import is_writable


@contextmanager
def open_snapshot(folder: Path, *, verify: bool = True) -> Iterator[Snapshot]:
    """Open the newest snapshot of the graph, which stays on disk until the block ends.

    A damaged graph is built again. Without `verify`, the files are not read through to look for damage.
    """
    _upgrade_if_possible(folder)
    with ExitStack() as stack:
        snapshot = open_newest(folder, stack, verify=verify)
        if snapshot is None:  # The graph is damaged, or the ledger was restored from a backup.
            require_store(folder)
            if not is_writable(folder):
                raise StoreError(
                    f"{folder}: the graph is missing or damaged, and cannot be built again in a read-only store: "
                    "make it writable, or use a copy"
                )
            _bring_up_to_date(folder)
            snapshot = open_newest(folder, stack)
        if snapshot is None:
            raise StoreError(f"{folder}: the store's graph cannot be opened: run `ontoextract rebuild`")
        yield snapshot


@contextmanager
def open_ledger(folder: Path) -> Iterator[Ledger]:
    """Open the ledger, read-only, as it is now."""
    require_store(folder)
    _upgrade_if_possible(folder)
    with connect_for_reading(folder) as ledger:
        yield ledger


def _upgrade_if_possible(folder: Path) -> None:
    """Upgrade a store whose ledger or snapshot has an older format, and refuse one that has a newer format."""
    ledger_format, pointer = peek_format(folder), read_pointer(folder)
    is_ledger_old = ledger_format is not None and ledger_format < current_format()
    is_snapshot_old = pointer is not None and pointer.format < current_format()
    if (is_ledger_old or is_snapshot_old) and is_writable(folder):
        from ontoextract.store.writer import StoreBusyError

        with suppress(StoreBusyError, DamagedLedgerError):
            _bring_up_to_date(folder)


def _bring_up_to_date(folder: Path) -> None:
    from ontoextract.store.writer import open_writer  # It loads the page readers, which a reader seldom needs.

    with open_writer(folder):
        pass  # Opening a writer migrates the ledger and writes a snapshot.
