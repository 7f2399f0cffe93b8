"""What runs inside a worker process."""

import gc
import multiprocessing
import os
import pickle
import signal
import sqlite3
import threading
import traceback
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import NoReturn, TypeVar

from ontoextract.errors import OntoextractError, SourceError
from ontoextract.sources.document import Document

Made = TypeVar("Made")


def attempt(job: Callable[[Document], Made], document: Document) -> Made | SourceError:
    try:
        return job(document)
    except SourceError as error:
        return error
    except (OntoextractError, sqlite3.OperationalError):
        raise  # Broken knowledge or a full disk is not this page's fault.
    except Exception as error:
        if os.environ.get("ONTOEXTRACT_DEBUG"):
            raise
        return SourceError(document.source, f"a fault in ontoextract stopped this page: {error!r}")


def die_with_parent() -> None:
    """For a worker process: leave Ctrl-C to the parent, and do not outlive it, even if it is killed."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def serve_as_fork(descriptor: int, timeout_seconds: float) -> NoReturn:
    """First let go of the parent's files: a store's lock must end with the parent, and so must the other workers."""
    try:
        gc.freeze()  # or the collector would copy all the memory that is shared with the parent
        nothing = os.open(os.devnull, os.O_RDWR)
        for inherited in {int(path.name) for path in Path("/proc/self/fd").iterdir()} - {descriptor, nothing, 2}:
            os.dup2(2 if inherited == 1 else nothing, inherited)
        serve(descriptor, timeout_seconds)
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(1)


def serve(descriptor: int, timeout_seconds: float) -> NoReturn:
    """Answer each job and document. The alarm ends the process even inside a regular expression or a C library."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    connection, inbox = Connection(descriptor), SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=(connection, inbox), daemon=True).start()
    while True:
        request = inbox.get()
        try:
            job, document = pickle.loads(request)
            signal.setitimer(signal.ITIMER_REAL, timeout_seconds)
            answer = pickle.dumps((attempt(job, document), None))
        except Exception as error:
            error.add_note(traceback.format_exc())
            answer = pickle.dumps((None, error))
        signal.setitimer(signal.ITIMER_REAL, 0)
        try:
            connection.send_bytes(answer)
        except OSError:
            os._exit(0)


def _listen(connection: Connection, inbox: SimpleQueue[bytes]) -> None:
    """In a thread, so that a long page and a long answer never wait for each other. Ends when the parent does."""
    try:
        while True:
            inbox.put(connection.recv_bytes())
    finally:
        os._exit(0)
