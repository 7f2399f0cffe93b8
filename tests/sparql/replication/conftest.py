import shutil

import pytest
from support.quill_site import Keeper, save_site
from support.sparql_servers import VIRTUOSO_INI, Server, free_port, running


@pytest.fixture(scope="session")
def oxigraph(tmp_path_factory):
    host = f"127.0.0.1:{free_port()}"
    arguments = ["serve", "--location", "data", "--bind", host]
    with running("oxigraph", arguments, tmp_path_factory.mktemp("oxigraph"), f"http://{host}/sparql"):
        yield Server(f"http://{host}/sparql", f"http://{host}/store")


@pytest.fixture
def union_oxigraph(tmp_path):
    host = f"127.0.0.1:{free_port()}"
    arguments = ["serve", "--location", "data", "--bind", host, "--union-default-graph"]
    with running("oxigraph", arguments, tmp_path, f"http://{host}/sparql"):
        yield Server(f"http://{host}/sparql", f"http://{host}/store")


@pytest.fixture(scope="session")
def virtuoso(tmp_path_factory):
    """A server that truncates every result at 100 rows. A new database has the account dba, with that password."""
    folder, port = tmp_path_factory.mktemp("virtuoso"), free_port()
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=free_port(), http=port, rows=100))
    root, account = (
        f"http://127.0.0.1:{port}",
        {"ONTOEXTRACT_PUBLISH_USER": "dba", "ONTOEXTRACT_PUBLISH_PASSWORD": "dba"},
    )
    with running("virtuoso-t", ["+foreground", "+configfile", "virtuoso.ini"], folder, f"{root}/sparql"):
        yield Server(f"{root}/sparql-auth", f"{root}/sparql-graph-crud-auth", account)


@pytest.fixture(scope="session")
def ingested(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ingested")
    Keeper(folder / "store")("ingest", save_site(folder / "site"))
    return folder


@pytest.fixture
def site(ingested):
    """The pages that the store holds."""
    return save_site(ingested / "site")


@pytest.fixture
def keeper(ingested, tmp_path):
    return Keeper(shutil.copytree(ingested / "store", tmp_path / "store"))
