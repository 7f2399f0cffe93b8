"""A process that answers questions. Oxigraph cannot cancel a query, so the process is killed and replaced instead."""

import multiprocessing
import resource
from contextlib import ExitStack, suppress
from http import HTTPStatus
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

from ontoextract.errors import OntoextractError
from ontoextract.mediator.errors import QueryError
from ontoextract.mediator.evaluation import evaluate
from ontoextract.mediator.question import Answer, Question
from ontoextract.pool import die_with_parent
from ontoextract.store.reader import Snapshot, open_snapshot
from ontoextract.store.snapshots import read_pointer

MEMORY_BYTES = 4 * 2**30
_IDLE_SECONDS = 5
"""After this long without a question, a worker lets go of its snapshot, so that a writer can remove it."""


class Worker:
    """Answers one question at a time."""

    def __init__(self, store: Path) -> None:
        self._store = store
        self._running: tuple[BaseProcess, Connection] | None = None

    def ask(self, question: Question, timeout_seconds: float | None = None) -> Answer:
        try:
            connection = self._connection()
            connection.send(question)
            if not connection.poll(timeout_seconds):
                self.close()
                late = f"the query was stopped after {timeout_seconds:g} seconds"
                raise QueryError(late, HTTPStatus.SERVICE_UNAVAILABLE)
            reply: Answer | QueryError = connection.recv()
        except (EOFError, OSError):
            self.close()
            raise QueryError("the query is nested too deeply, or needs too much memory") from None
        if isinstance(reply, QueryError):
            raise reply
        return reply

    def close(self) -> None:
        running, self._running = self._running, None
        if running:
            process, connection = running
            process.kill()
            process.join()
            connection.close()

    def _connection(self) -> Connection:
        if self._running and not self._running[0].is_alive():
            self.close()
        if self._running is None:
            context = multiprocessing.get_context("spawn")
            ours, theirs = context.Pipe()
            process = context.Process(target=_serve, args=(self._store, theirs), daemon=True)
            process.start()
            theirs.close()
            self._running = process, ours
            ours.recv()  # Starting up is no part of a query's time.
        return self._running[1]


def _serve(store: Path, connection: Connection) -> None:
    die_with_parent()
    for limit, size in ((resource.RLIMIT_DATA, MEMORY_BYTES), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # It is lower already, or the system has no such limit.
            resource.setrlimit(limit, (size, size))
    newest = _Newest(store)
    with suppress(EOFError, BrokenPipeError):
        connection.send("ready")
        while True:
            if not connection.poll(_IDLE_SECONDS):
                newest.release()
            connection.send(_reply(connection.recv(), newest))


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


def _reply(question: Question, newest: _Newest) -> Answer | QueryError:
    try:
        return evaluate(question, newest.get())
    except QueryError as error:
        return error
    except MemoryError:
        return QueryError("the query needs too much memory")
    except (OntoextractError, OSError):
        # The cause would show a local path.
        return QueryError("the store cannot be read just now", HTTPStatus.SERVICE_UNAVAILABLE)
