import json
import tarfile
from pathlib import Path

import pytest
from support.quill_site import Keeper

RELEASE = Path(__file__).with_name("0.1")


@pytest.fixture
def release():
    return RELEASE


@pytest.fixture
def keeper(tmp_path):
    """Run commands on a copy of the store that the release made."""
    with tarfile.open(RELEASE / "store.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return Keeper(tmp_path / "ontoextract-store")


@pytest.fixture
def outputs(keeper, tmp_path):
    """What the release printed for that store, by command."""
    return json.loads((tmp_path / "outputs.json").read_text(encoding="utf-8"))


@pytest.fixture(scope="session")
def released():
    return json.loads((RELEASE / "interface.json").read_text(encoding="utf-8"))
