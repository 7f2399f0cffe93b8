import pytest
from support.quill_site import Keeper, save_site


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path / ".store")


@pytest.fixture
def site(keeper, tmp_path):
    """A folder of three linked pages, which the store holds."""
    keeper("ingest", save_site(tmp_path / "site"))
    return tmp_path / "site"
