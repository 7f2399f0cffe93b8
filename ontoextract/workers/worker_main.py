"""The code that runs inside a worker process.

The parent first sends `WorkerSettings`, and the worker replies with an empty message when it is ready. From then on,
each message is a pickled callable, and each reply is a pickled pair of its result and the exception that it raised.
"""

import gc
import os
import pickle
import resource
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NoReturn

IDLE_SECONDS = 5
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


def run_worker(descriptor: int) -> NoReturn:
    """Run the tasks that arrive on the socket `descriptor`, until the parent closes it or dies."""
    try:
        gc.freeze()  # Otherwise the collector would copy all the memory that a fork shares with its parent.
        _release_inherited_files(descriptor)
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl-C.
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        _serve(Connection(descriptor))
    except MemoryError:
        os.abort()  # Oxigraph also aborts when it runs out, so the parent sees one signal for both.
    except ConnectionError:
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


def _serve(connection: Connection) -> NoReturn:
    inbox = SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()
    settings: WorkerSettings = pickle.loads(inbox.get())
    if settings.max_memory_bytes is not None:
        _limit_memory(settings.max_memory_bytes)
    connection.send_bytes(b"")
    while True:
        connection.send_bytes(_run_task(_next_task(inbox, settings.on_idle), settings.timeout_seconds))


def _listen(connection: Connection, inbox: SimpleQueue[bytes]) -> None:
    """Queue the parent's messages, and end the process when the parent closes the connection or dies.

    This runs in a thread, so that a large task and a large reply cannot block each other.
    """
    try:
        while True:
            inbox.put(connection.recv_bytes())
    finally:
        os._exit(0)


def _limit_memory(max_bytes: int) -> None:
    """Limit the heap, and turn off the core dump that exceeding it would leave."""
    for limit, size in ((resource.RLIMIT_DATA, max_bytes), (resource.RLIMIT_CORE, 0)):
        with suppress(ValueError, OSError):  # The limit is already lower, or the system does not have it.
            resource.setrlimit(limit, (size, size))


def _next_task(inbox: SimpleQueue[bytes], on_idle: Callable[[], None] | None) -> bytes:
    if on_idle:
        try:
            return inbox.get(timeout=IDLE_SECONDS)
        except Empty:
            on_idle()
    return inbox.get()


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
