import asyncio
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from functools import partial

import pytest

from ontoextract.workers.pool import PoolBusyError, PoolClosedError, WorkerPool
from ontoextract.workers.worker_main import WorkerSettings
from ontoextract.workers.worker_process import WorkerDiedError

HANG = partial(time.sleep, 600)


def test_a_worker_is_reused_and_replaced_if_it_dies_while_idle():
    with closing(WorkerPool(2, WorkerSettings())) as pool:
        first = pool.call(os.getpid)
        assert pool.call(os.getpid) == first
        os.kill(first, signal.SIGKILL)
        os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
        assert pool.call(os.getpid) != first


def test_a_task_s_exception_reaches_the_caller():
    with closing(WorkerPool(1, WorkerSettings())) as pool, pytest.raises(ValueError, match="quill"):
        pool.call(partial(int, "quill"))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory limit")
def test_a_task_over_the_memory_limit_costs_only_its_worker():
    with closing(WorkerPool(1, WorkerSettings(max_memory_bytes=200 * 10**6))) as pool:
        with pytest.raises(WorkerDiedError) as raised:
            pool.call(partial(bytearray, 10**9))
        assert (raised.value.ran_out_of_memory, pool.call(partial(bytes, 2))) == (True, b"\0\0")


def test_cancelling_a_call_frees_its_place():
    async def scenario(pool):
        first = await pool.call_async(os.getpid)
        hanging = asyncio.create_task(pool.call_async(HANG))
        await asyncio.sleep(0)
        with pytest.raises(PoolBusyError):
            await pool.call_async(os.getpid, max_wait_seconds=0.01)
        hanging.cancel()
        assert await pool.call_async(os.getpid) != first

    with closing(WorkerPool(1, WorkerSettings(), keep_spare=True)) as pool:
        asyncio.run(scenario(pool))


def test_closing_stops_running_tasks_and_refuses_new_ones():
    async def scenario(pool):
        hanging = asyncio.create_task(pool.call_async(HANG))
        await asyncio.sleep(0)
        pool.close()
        with pytest.raises(WorkerDiedError):
            await hanging
        with pytest.raises(PoolClosedError):
            await pool.call_async(os.getpid)

    asyncio.run(scenario(WorkerPool(1, WorkerSettings())))


@pytest.mark.parametrize("max_memory_bytes", [None, 10**9], ids=["forked", "spawned"])
def test_a_busy_worker_ends_with_its_parent(max_memory_bytes):
    """The worker shares its parent's standard error, so that pipe closes only when both have ended."""
    script = f"""if True:
        import functools, os, time
        from ontoextract.workers.pool import WorkerPool, WorkerSettings
        worker = WorkerPool(1, WorkerSettings(max_memory_bytes={max_memory_bytes})).acquire()
        worker.call(os.getpid)
        worker.submit(functools.partial(time.sleep, 120))
        os.kill(os.getpid(), 9)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (-9, b"")


def test_an_idle_worker_runs_its_hook(tmp_path):
    """Opening a named pipe blocks until the worker's hook opens the other end."""
    os.mkfifo(pipe := tmp_path / "pipe")
    with closing(WorkerPool(1, WorkerSettings(on_idle=partial(pipe.write_text, "idle")))) as pool:
        first = pool.call(os.getpid)
        assert (pipe.read_text(), pool.call(os.getpid)) == ("idle", first)
