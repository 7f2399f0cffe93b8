"""Reading saved pages again, moving a store, and opening one of an earlier release."""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from support.quill_site import BASE, Keeper, dates, save
from support.readings import extended_science

FORMAT_1 = Path(__file__).with_name("format-1")


def test_new_turtle_is_applied_to_the_saved_pages_and_iris_and_corrections_stay(keeper, site, tmp_path):
    keeper("ingest", save(site / "dates.html", dates(extra="<p>Fair copy: 9 May 2027"), day=2))
    keeper("correct", "set", "quill-2027", "venue=Old Library")
    before = keeper.triples()
    assert "cameraReadyDate" not in keeper.event()
    assert "--all" in keeper("rebuild").stderr
    shutil.rmtree(site)
    extended_science(tmp_path / "mine", ontologies='cfp:cameraReadyCue ex:term "fair copy"@en .')
    assert "3 changed" in keeper("rebuild", "--domain", tmp_path / "mine").stderr
    assert keeper.event()["cameraReadyDate"] == "2027-05-09"
    assert keeper.triples() > before


def test_a_trial_store_moves_to_its_public_address(keeper, site):
    keeper("correct", "set", "quill-2027", "venue=Old Library")
    before = keeper.quads()
    assert "cannot be a base" in keeper("rebuild", "--base", "events", status=2).stderr
    keeper("rebuild", "--base", "https://events.example/graph")
    assert keeper.quads() == {quad.replace(BASE, "https://events.example/graph/") for quad in before}


def test_the_documented_backup_restores_all(keeper, site, tmp_path):
    keeper("correct", "set", "quill-2027", "venue=Old Library")
    manual = (Path(__file__).parents[2] / "docs/store.md").read_text(encoding="utf-8")
    commands = manual.partition("## Backup")[2].partition("\n## ")[0].split("```")[1::2]
    (tmp_path / "ontoextract-store").symlink_to(keeper.store)
    for command in commands:
        subprocess.run(command.removeprefix("sh"), shell=True, check=True, cwd=tmp_path)
    restored = Keeper(tmp_path / "restored-store")
    assert (restored.quads(), restored.lines("changes")) == (keeper.quads(), keeper.lines("changes"))


def test_a_store_of_format_1_opens_whole_and_goes_on(keeper, tmp_path):
    keeper.store.mkdir()
    with closing(sqlite3.connect(keeper.store / "ledger.sqlite")) as ledger:
        ledger.executescript((FORMAT_1 / "ledger.sql").read_text(encoding="utf-8"))
    assert keeper.quads() >= set((FORMAT_1 / "graph.nq").read_text(encoding="utf-8").splitlines())
    assert keeper.lines("changes") == json.loads((FORMAT_1 / "changes.json").read_text(encoding="utf-8"))
    assert any('place/porto-pt> <https://schema.org/latitude> "41.15"' in quad for quad in keeper.quads())
    iris = list(keeper.events())
    keeper("rebuild", "--all")
    assert list(keeper.events()) == iris
    assert keeper.events()["quill-2027"]["venue"] == "Old Library"
    keeper("correct", "undo", 1)
    assert "venue" not in keeper.events()["quill-2027"]
    keeper("ingest", save(tmp_path / "pc.txt", "Program Committee\nEd Crow, Ink Labs\nDi Dove, Ink Labs"))
    assert not any("Ed Crow" in quad for quad in keeper.quads())
