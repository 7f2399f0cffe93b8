import pytest
from support.quill_site import Keeper, save_site

import ontoextract


@pytest.fixture
def empty_store(tmp_path):
    return ontoextract.open_store(tmp_path / ".store", create=True)


@pytest.fixture
def store(empty_store, tmp_path):
    """A store with one event, read from the three pages in `site`."""
    empty_store.ingest(save_site(tmp_path / "site"))
    return empty_store


@pytest.fixture
def command(empty_store):
    """Runs the command line on the same store."""
    return Keeper(empty_store.folder)
