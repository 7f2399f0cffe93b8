"""The cache between runs gives what was computed, whatever has happened to its folder."""

import os
import resource
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest

from ontoextract.common import disk_cache
from ontoextract.common.disk_cache import cached, code_digest


@pytest.fixture(autouse=True)
def entries(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOEXTRACT_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache" / "ontoextract-entries"


@pytest.fixture
def run():
    """Return a function that tells which computation its value comes from."""
    numbers = count(1)
    return lambda *inputs, size=0: cached("number", inputs, lambda: (next(numbers), bytes(size)))[0]


def test_a_value_is_computed_once_for_the_same_inputs(run):
    assert [run("a", "b"), run("ab"), run("a", b"b"), run("ab", ""), run("ab")] == [1, 2, 1, 3, 2]


def test_another_python_has_its_own_entries(run, monkeypatch):
    assert run() == 1
    monkeypatch.setattr("sys.version", "4.0")
    assert run() == 2


def test_the_digest_of_code_follows_its_content(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "_PACKAGE", tmp_path)
    (tmp_path / "module.py").write_text("x = 1")
    (tmp_path / ".#module.py").symlink_to("an editor's lock")
    before = code_digest("*.py")
    (tmp_path / "module.py").write_text("x = 2")
    assert code_digest("*.py") != before


def test_it_can_be_switched_off(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ONTOEXTRACT_CACHE", "off")
    assert [run(), run(), *tmp_path.iterdir()] == [1, 2]


def test_by_default_it_is_private_in_the_users_cache_folder(run, tmp_path, monkeypatch):
    monkeypatch.delenv("ONTOEXTRACT_CACHE")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "xdg"))
    assert [run(), run()] == [1, 1]
    (entry,) = tmp_path.glob("**/ontoextract/*/number-*")
    assert (entry.stat().st_mode & 0o777, entry.parent.stat().st_mode & 0o777) == (0o600, 0o700)


@pytest.mark.parametrize("damage", [lambda _: b"", lambda old: old[:-1], lambda old: old.replace(b"K\x01", b"K\x07")])
def test_a_damaged_entry_is_replaced(run, entries, damage):
    run()
    (entry,) = entries.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [run(), run()] == [2, 2]


def test_an_entry_under_another_name_is_not_read(run, entries):
    run("a"), run("b")
    first, second = entries.iterdir()
    second.write_bytes(first.read_bytes())
    first.unlink()
    assert {run("a"), run("b")} == {3, 4}


def test_an_entry_that_others_could_write_is_not_read(run, entries):
    run()
    next(entries.iterdir()).chmod(0o660)
    assert [run(), run()] == [2, 2]
    entries.chmod(0o777)
    assert [run(), run()] == [3, 4]


def test_another_users_cache_is_not_used(run, monkeypatch):
    run()
    monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    assert [run(), run()] == [2, 3]


def test_a_folder_that_cannot_be_made_does_no_harm(run, entries):
    entries.parent.write_text("a file")
    assert [run(), run()] == [1, 2]


def test_a_write_that_fails_halfway_leaves_nothing(run, entries):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        numbers = [run(size=2000), run(size=100_000)]
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (numbers, list(entries.iterdir())) == ([1, 2], [])


def test_the_entries_used_longest_ago_go_first_and_the_users_files_stay(run, entries, monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 2500)
    run("a", size=1000), run("b", size=1000)
    (entries.parent / "notes.txt").write_bytes(bytes(5000))
    for path in entries.parent.rglob("*"):
        os.utime(path, (0, 0))
    assert [run("a"), run("c", size=1000), run("a"), run("c"), run("b")] == [1, 3, 1, 3, 4]
    assert (entries.parent / "notes.txt").exists()


def test_runs_at_the_same_time_get_whole_values(monkeypatch):
    monkeypatch.setattr(disk_cache, "MAX_BYTES", 250_000)
    digits = [str(number % 5) for number in range(200)]
    with ThreadPoolExecutor(8) as threads:
        values = threads.map(lambda digit: cached("digits", [digit], lambda: digit * 100_000), digits)
    assert list(values) == [digit * 100_000 for digit in digits]
