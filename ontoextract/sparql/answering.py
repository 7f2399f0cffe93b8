"""What a worker does in its own process: answer one question after another from the newest snapshot."""

import os
import resource
from contextlib import ExitStack, suppress
from http import HTTPStatus
from multiprocessing.connection import Connection
from pathlib import Path

from ontoextract.errors import OntoextractError, QueryError
from ontoextract.sparql.evaluation import evaluate
from ontoextract.sparql.limits import MB
from ontoextract.sparql.question import Answer, Question
from ontoextract.store.reader import Snapshot, open_snapshot
from ontoextract.store.snapshots.pointer import read_pointer
from ontoextract.workers import die_with_parent

_IDLE_SECONDS = 5
"""After this long without a question, a worker lets go of its snapshot, so that a writer can remove it."""


def answer_forever(store: Path, connection: Connection, max_memory_mb: int, max_result_mb: int | None) -> None:
    die_with_parent()
    for limit, size in ((resource.RLIMIT_DATA, max_memory_mb * MB), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # It is lower already, or the system has no such limit.
            resource.setrlimit(limit, (size, size))
    newest = _Newest(store)
    try:
        connection.send("ready")
        while True:
            if not connection.poll(_IDLE_SECONDS):
                newest.release()
            connection.send(_reply(connection.recv(), newest, max_result_mb))
    except MemoryError:
        os.abort()  # As Oxigraph does when it runs out.
    except (EOFError, ConnectionError):
        return


class _Newest:
    """Keeps a snapshot open until there is a newer one."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._stack = ExitStack()
        self._snapshot: Snapshot | None = None

    def get(self) -> Snapshot:
        if self._snapshot is None or self._snapshot.pointer != read_pointer(self._store):
            self.release()
            self._snapshot = self._stack.enter_context(open_snapshot(self._store))
        return self._snapshot

    def release(self) -> None:
        self._snapshot = None
        self._stack.close()


def _reply(question: Question, newest: _Newest, max_result_mb: int | None) -> Answer | QueryError:
    try:
        return evaluate(question, newest.get(), max_result_mb)
    except QueryError as error:
        # A copy, because the traceback would keep the result and the snapshot alive.
        return QueryError(error.message, error.status)
    except (OntoextractError, OSError):
        # The cause would show a local path.
        return QueryError("the store cannot be read just now", HTTPStatus.SERVICE_UNAVAILABLE)
