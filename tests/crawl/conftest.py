import pytest
from support.little_web import hosting
from support.quill_site import Keeper
from support.running import ontoextract


@pytest.fixture
def web():
    with hosting() as host:
        yield host


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path / ".store")


@pytest.fixture
def run(keeper):
    def run(*arguments, status=0):
        done = ontoextract(*arguments[:1], "--delay", 0, *arguments[1:], "--store", keeper.store)
        assert done.returncode == status, done.stderr
        return done

    return run
