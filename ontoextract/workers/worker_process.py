"""The parent's handle on one worker process."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import Pipe
from pathlib import Path
from typing import Any, TypeVar

from ontoextract.workers.worker_main import WorkerSettings, run_worker

Result = TypeVar("Result")

# Unlike multiprocessing's "spawn", this does not import the main module, so a script needs no `__main__` guard.
_PROGRAM = """import sys
sys.path[:] = sys.argv[1:]
from ontoextract.workers.worker_main import run_worker
run_worker(0)"""


class WorkerDiedError(Exception):
    """A worker process ended without replying."""

    def __init__(self, exit_code: int, was_ready: bool) -> None:
        super().__init__(exit_code, was_ready)
        self.exit_code = exit_code
        """Minus the signal's number, if a signal ended the process."""
        self.was_ready = was_ready
        """False if it died while starting, before it could run any task."""

    @property
    def timed_out(self) -> bool:
        return self.exit_code == -signal.SIGALRM

    @property
    def ran_out_of_memory(self) -> bool:
        return self.exit_code == -signal.SIGABRT

    @property
    def overflowed_stack(self) -> bool:
        return -self.exit_code in (signal.SIGSEGV, signal.SIGBUS)


class WorkerProcess:
    """A process that runs tasks one after another. A task is a picklable callable without arguments."""

    def __init__(self, settings: WorkerSettings) -> None:
        """Start the process, without waiting until it is ready."""
        self.pending = 0
        """The number of tasks sent and not yet answered."""
        self._is_ready = False
        self._exit_code: int | None = None
        self.connection, child_end = Pipe()
        with child_end:
            # A fork inherits the parent's heap, which would count against a memory limit.
            if settings.max_memory_bytes is None and _can_fork():
                self._pid = os.fork() or run_worker(child_end.fileno())
            else:
                self._pid = _spawn(child_end.fileno())
        self._send(settings)

    def call(self, task: Callable[[], Result]) -> Result:
        """Run a task, and return its result or raise its exception. Raise WorkerDiedError if the process ends."""
        self.submit(task)
        reply = None
        while reply is None:
            reply = self.receive()
        result: Result = unpack_reply(reply)
        return result

    async def call_async(self, task: Callable[[], Result]) -> Result:
        """Do as `call` does, but wait in the event loop."""
        if not self._is_ready:  # Sending a large task to a process that is still starting would block the loop.
            await self._wait_readable()
            self.receive()
        self.submit(task)
        await self._wait_readable()
        reply = self.receive()
        assert reply is not None
        result: Result = unpack_reply(reply)
        return result

    def submit(self, task: Callable[[], object]) -> None:
        """Send a task without waiting. Replies arrive in order. To have several pending, set `reads_ahead`."""
        self.pending += 1
        self._send(task)

    def receive(self) -> bytes | None:
        """Wait for the next message. Return the reply for `unpack_reply`, or None if the worker only reported ready."""
        try:
            message = self.connection.recv_bytes()
        except (EOFError, OSError):
            raise WorkerDiedError(self.stop(), self._is_ready) from None
        if not self._is_ready:
            self._is_ready = True
            return None
        self.pending -= 1
        return message

    @property
    def is_stopped(self) -> bool:
        return self.connection.closed

    def is_alive(self) -> bool:
        """Ask the system whether the process is still running."""
        return self._reap(os.WNOHANG) is None

    def kill(self) -> None:
        """Kill the process. Whoever waits for its reply then gets a WorkerDiedError."""
        if self._exit_code is None:
            with suppress(ProcessLookupError):
                os.kill(self._pid, signal.SIGKILL)

    def stop(self) -> int:
        """Kill the process, wait until it has ended, and return its exit code."""
        self.kill()
        self.connection.close()
        exit_code = self._reap(0)
        assert exit_code is not None
        return exit_code

    def stop_in_background(self) -> None:
        """Kill the process without waiting. Freeing gigabytes takes a while, and would hold up an event loop."""
        self.kill()
        self.connection.close()
        threading.Thread(target=self._reap, args=(0,)).start()

    def _send(self, message: object) -> None:
        with suppress(ConnectionError):  # `receive` reports that the process has died.
            self.connection.send(message)

    def _reap(self, options: int) -> int | None:
        if self._exit_code is None:
            try:
                pid, status = os.waitpid(self._pid, options)
            except ChildProcessError:  # The program ignores SIGCHLD, so the system has discarded the status.
                pid, status = self._pid, signal.SIGKILL
            if pid:
                self._exit_code = os.waitstatus_to_exitcode(status)
        return self._exit_code

    async def _wait_readable(self) -> None:
        """Wait in the event loop itself: handing each task to a thread would cost more than a small query does."""
        import asyncio  # Slow to import, and most commands have no event loop.

        loop, readable, descriptor = asyncio.get_running_loop(), asyncio.Event(), self.connection.fileno()
        loop.add_reader(descriptor, readable.set)
        try:
            await readable.wait()
        finally:
            loop.remove_reader(descriptor)
            # uvloop makes what it watches non-blocking, and a long message would then be only half read.
            os.set_blocking(descriptor, True)


def unpack_reply(reply: bytes) -> Any:
    """Return the result that a worker's reply holds, or raise the exception that it holds."""
    result, error = pickle.loads(reply)
    if error is not None:
        raise error
    return result


def _can_fork() -> bool:
    """Tell whether forking is safe. macOS's libraries forbid it, and another thread (Oxigraph's) may hold a lock."""
    try:
        return sys.platform == "linux" and len(list(Path("/proc/self/task").iterdir())) == 1
    except OSError:
        return False


def _spawn(descriptor: int) -> int:
    """Start a new interpreter with the socket `descriptor` as its standard input, and return its process id."""
    command = [sys.executable, "-c", _PROGRAM, *sys.path]
    streams = [(os.POSIX_SPAWN_DUP2, descriptor, 0), (os.POSIX_SPAWN_DUP2, 2, 1)]
    return os.posix_spawn(sys.executable, command, os.environ, file_actions=streams, setsigmask=[signal.SIGINT])
