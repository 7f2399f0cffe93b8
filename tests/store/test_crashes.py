"""A kill, Ctrl-C or a full disk leaves each page wholly in or wholly out, and the same command finishes the job."""

import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.quill_site import Keeper, front, mail, save, save_site
from support.running import COMMAND


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = save_site(tmp_path_factory.mktemp("pages"))
    save(folder / "a.eml", mail(2, "1 March"))
    save(folder / "next.html", front(2028, menu=""))
    return folder


def records(keeper):
    return keeper.lines("export")


@pytest.fixture(scope="module")
def stages(pages, tmp_path_factory):
    """What the store holds after each page, in the order in which `ingest` puts them."""
    keeper, found = Keeper(tmp_path_factory.mktemp("stages")), [[]]
    for name in ("a.eml", "index.html", "next.html", "committee.html", "dates.html"):
        keeper("ingest", pages / name)
        found.append(records(keeper))
    return found


def assert_whole_and_finishes(keeper, pages, stages):
    if (keeper.store / "ledger.sqlite").exists():
        assert records(keeper) in stages
        keeper("rebuild")  # The graph catches up with whatever more the ledger holds.
        assert records(keeper) in stages
    keeper("ingest", pages)
    assert records(keeper) == stages[-1]
    assert sorted(path.name for path in keeper.store.iterdir()) == ["current.json", "ledger.sqlite", "snapshots"]
    assert len(list((keeper.store / "snapshots").iterdir())) == 1


@pytest.mark.parametrize(("how", "count"), [(signal.SIGKILL, 32), (signal.SIGINT, 8)])
def test_a_signal_at_any_moment(pages, stages, tmp_path, how, count):
    command = [
        sys.executable,
        Path(__file__).parents[1] / "support/killing.py",
        pages,
        tmp_path,
        str(how.value),
        str(count),
    ]
    fates = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert len(fates) == count
    assert how != signal.SIGKILL or set(fates) == {"died"}
    for store in tmp_path.iterdir():
        assert_whole_and_finishes(Keeper(store), pages, stages)


@pytest.mark.parametrize("kilobytes", [20, 250, 500])
def test_a_full_disk(pages, stages, keeper, kilobytes):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)

    command = [*COMMAND, "ingest", pages, "--store", keeper.store]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit, check=False)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "disk" in done.stderr
    assert_whole_and_finishes(keeper, pages, stages)
