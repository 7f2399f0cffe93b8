"""The labelled pages that ship with the project."""

import json
from pathlib import Path

import pytest
from support.running import ontoextract

HERE = Path(__file__).parent


@pytest.mark.parametrize("folder", [HERE / "cases", HERE / "reported", HERE.parents[1] / "examples"])
def test_labelled_pages_are_read_without_a_miss(folder):
    report = json.loads(ontoextract("evaluate", folder, "--format", "json").stdout)
    assert report["misses"] == []
    assert report["overall"]["pages"] > 50
