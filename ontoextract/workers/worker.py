"""One worker process, as its parent sees it."""

import os
import pickle
import signal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from pathlib import Path
from typing import Any

from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.workers.serving import serve_as_fork

_PROGRAM = """import sys
sys.path[:] = sys.argv[2:]
from ontoextract.workers.serving import serve
serve(0, float(sys.argv[1]))"""


@dataclass
class Task:
    job: Callable[[Document], Any]
    document: Document
    answer: bytes | SourceError | None = None
    """Stays pickled until its turn, which keeps it small."""
    crashes: int = 0

    @property
    def is_done(self) -> bool:
        return self.answer is not None

    def result(self) -> Any:
        if not isinstance(self.answer, bytes):
            return self.answer
        made, raised = pickle.loads(self.answer)
        if raised:
            raise raised
        return made


class Worker:
    def __init__(self, timeout_seconds: float) -> None:
        self.tasks: deque[Task] = deque()
        """Sent and not yet answered. The first is being read."""
        self._timeout_seconds = timeout_seconds
        self.connection, theirs = Pipe()
        with theirs:
            if _may_fork():
                self._pid = os.fork() or serve_as_fork(theirs.fileno(), timeout_seconds)
            else:
                command = [sys.executable, "-c", _PROGRAM, str(timeout_seconds), *sys.path]
                streams = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
                self._pid = os.posix_spawn(
                    sys.executable, command, os.environ, file_actions=streams, setsigmask=[signal.SIGINT]
                )

    def send(self, task: Task) -> None:
        self.tasks.append(task)
        with suppress(ConnectionError):  # `receive` will find it dead
            self.connection.send((task.job, task.document))

    def receive(self) -> bool:
        """Take an answer. False if the process has died, and then `tasks` are those to hand out again."""
        try:
            answer = self.connection.recv_bytes()
        except (EOFError, OSError):
            self._blame(self.stop())
            return False
        self.tasks.popleft().answer = answer
        return True

    def stop(self) -> int:
        """Returns its exit code, which is minus the signal if one ended it."""
        os.kill(self._pid, signal.SIGKILL)
        self.connection.close()
        return os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])

    def _blame(self, exit_code: int) -> None:
        """A crash gets a second try, for the system may have killed the process through no fault of the page."""
        task = self.tasks[0]
        task.crashes += 1
        if exit_code == -signal.SIGALRM:
            cause = f"not read within the time limit of {self._timeout_seconds:g} s"
        elif task.crashes > 1:
            cause = "the process that read this page crashed"
        else:
            return
        self.tasks.popleft().answer = SourceError(task.document.source, cause)


def _may_fork() -> bool:
    """Not on macOS, whose libraries forbid it, nor beside a thread such as Oxigraph's, which may hold a lock."""
    try:
        return sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1
    except OSError:
        return False
