"""The code that runs inside a worker process.

The parent first sends `WorkerSettings`, and the worker replies with an empty message when it is ready. From then on,
each message is a pickled callable, and each reply is a pickled pair of its result and the exception that it raised.
"""

import gc
import os
import pickle
import resource
import select
import signal
import threading
import time
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import NoReturn

from ontoextract.errors import KnowledgeWarning

IDLE_SECONDS = 5
_PARENT_CHECK_SECONDS = 0.25
_MAX_ALARM_SECONDS = 10**8
"""About three years. The system rejects a much longer timer."""
_STDOUT, _STDERR = 1, 2


@dataclass(frozen=True)
class WorkerSettings:
    """The limits of a worker process, and what it does between tasks."""

    timeout_seconds: float | None = None
    """The wall-clock limit for each task. Starting the process and importing the task's module do not count."""
    max_memory_bytes: int | None = None
    on_idle: Callable[[], None] | None = None
    """Called after `IDLE_SECONDS` without a task. Its module is imported before the worker reports ready."""
    reads_ahead: bool = False
    """Whether the parent may submit tasks while one is running. Such a worker never calls `on_idle`."""


def run_worker(descriptor: int) -> NoReturn:
    """Run the tasks that arrive on the socket `descriptor`, until the parent closes it or dies."""
    try:
        gc.freeze()  # Otherwise the collector would copy all the memory that a fork shares with its parent.
        _release_inherited_files(descriptor)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        warnings.simplefilter("ignore", KnowledgeWarning)  # The parent has given them.
        _serve(Connection(descriptor))
    except MemoryError:
        os.abort()  # Oxigraph also aborts when it runs out, so the parent sees one signal for both.
    except (EOFError, ConnectionError):
        pass  # The parent has gone.
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def _release_inherited_files(descriptor: int) -> None:
    """Drop the parent's files, so that its store lock and its other workers end when it does.

    They are redirected instead of closed, because the objects that a fork inherits still refer to their numbers.
    Standard output goes to standard error, where it cannot corrupt the command's data.
    """
    null = os.open(os.devnull, os.O_RDWR)
    with suppress(FileNotFoundError):
        for inherited in {int(path.name) for path in Path("/dev/fd").iterdir()} - {descriptor, null, _STDERR}:
            os.dup2(_STDERR if inherited == _STDOUT else null, inherited)


def _serve(connection: Connection) -> None:
    threading.Thread(target=_exit_with_parent, args=(os.getppid(),), daemon=True).start()
    settings: WorkerSettings = connection.recv()
    if settings.max_memory_bytes is not None:
        _limit_memory(settings.max_memory_bytes)
    connection.send_bytes(b"")
    tasks = _read_ahead(connection) if settings.reads_ahead else _read_on_demand(connection, settings.on_idle)
    for task in tasks:
        connection.send_bytes(_run_task(task, settings.timeout_seconds))


def _exit_with_parent(parent_pid: int) -> None:
    """End the process if its parent dies, even in the middle of a task."""
    while os.getppid() == parent_pid:
        time.sleep(_PARENT_CHECK_SECONDS)
    os._exit(0)


def _read_on_demand(connection: Connection, on_idle: Callable[[], None] | None) -> Iterator[bytes]:
    """Yield the parent's messages, read in this thread. A hand-over between threads would delay every small query."""
    poller = select.poll()
    poller.register(connection, select.POLLIN)
    while True:
        if on_idle and not poller.poll(IDLE_SECONDS * 1000):
            on_idle()
        yield connection.recv_bytes()


def _read_ahead(connection: Connection) -> Iterator[bytes]:
    """Yield the parent's messages, read by a thread, so that a large task and a large reply cannot block each other."""
    inbox = SimpleQueue[bytes]()

    def listen() -> None:
        try:
            while True:
                inbox.put(connection.recv_bytes())
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        yield inbox.get()


def _limit_memory(max_bytes: int) -> None:
    """Limit the heap, and turn off the core dump that exceeding it would leave."""
    for limit, size in ((resource.RLIMIT_DATA, max_bytes), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # The limit is already lower, or the system does not have it.
            resource.setrlimit(limit, (size, size))


def _run_task(pickled_task: bytes, timeout_seconds: float | None) -> bytes:
    """Run a task and return the reply. The alarm ends the process even inside a regular expression or a C library."""
    try:
        task = pickle.loads(pickled_task)
        signal.setitimer(signal.ITIMER_REAL, min(timeout_seconds or 0, _MAX_ALARM_SECONDS))
        return pickle.dumps((task(), None))
    except MemoryError:
        raise
    except Exception as error:
        error.add_note(traceback.format_exc())
        return pickle.dumps((None, error))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
