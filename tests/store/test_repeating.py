"""A user whose command was killed runs it again, and gets what one whole run gives."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.killed_curation import commands
from support.quill_site import BASE, Keeper, front, save

KILLS = 4


def state(keeper):
    corrections = [(row["id"], row["said"]) for row in keeper.lines("correct", "list")]
    changes = [(row["change"], row.get("field"), row.get("new")) for row in keeper.lines("changes")]
    return keeper.triples(), corrections, changes


def test_a_kill_at_any_moment_of_correct_forget_or_rebuild(keeper, site, tmp_path):
    copies, before = tmp_path / "copies", keeper.triples()
    command = [sys.executable, "-m", "support.killed_curation", keeper.store, site, copies, str(KILLS)]
    done = subprocess.run(command, cwd=Path(__file__).parents[1], capture_output=True, text=True, check=True)
    assert done.stdout.split() == ["died"] * 3 * KILLS
    for name, arguments in commands(site).items():
        whole = state(Keeper(copies / name))
        assert whole[0] != before
        for store in copies.glob(f"{name}-*"):
            killed = Keeper(store)
            assert killed.triples() in (before, whole[0])
            killed(*arguments)
            assert state(killed) == whole
            assert len(list((store / "snapshots").iterdir())) == 1
            if name == "forget":
                assert not any(b"Ada Reed" in path.read_bytes() for path in store.rglob("*") if path.is_file())


def test_a_repeated_correction_is_the_same_correction(keeper, site, tmp_path):
    keeper("ingest", save(tmp_path / "nib.html", front(acronym="NIB", subject="Nib Craft", menu="")))
    corrections = [
        ["set", "quill-2027", "venue=Old Library"],
        ["set", "quill-2027", "venue=New Library"],
        ["set", "quill-2027", "venue=Old Library"],
        ["remove", "quill-2027", "topics=Ink flow"],
        ["split", "quill-2027", site / "committee.html"],
        ["merge", "quill-2027", site / "committee.html"],
        ["merge", "quill-2027", "nib-2027"],
        ["remove", "quill-2027"],
    ]
    for number, arguments in enumerate(corrections, start=1):
        for _ in range(2):
            assert f"correction {number}." in keeper("correct", *arguments).stderr
    assert len(keeper.lines("correct", "list")) == len(corrections)


@pytest.mark.parametrize("kind", ["file", "folder", "person"])
def test_a_repeated_forget_succeeds(keeper, site, kind):
    (person,) = re.findall(rf'<({BASE}person/\w+)> \S+ "Ada Reed', "\n".join(keeper.triples()))
    target = {"file": site / "dates.html", "folder": site, "person": person}[kind]
    keeper("forget", target)
    after = keeper.quads()
    assert "forgotten already" in keeper("forget", target).stderr
    assert keeper.quads() == after
    assert "no source" in keeper("forget", site.parent / "other.html", status=2).stderr
