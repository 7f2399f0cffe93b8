"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
import sys
from contextlib import ExitStack, closing

import pytest
from support.archiving import call, gzipped, record
from support.running import ontoextract

from ontoextract.domain.domain import load_domain
from ontoextract.services import pipeline
from ontoextract.sources.source_reader import read_sources, scan_sources
from ontoextract.store.writer import open_writer

distributed = pytest.importorskip("distributed", reason="the extra 'cluster' is not installed")
LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:

        def start(program, *options):
            command = [sys.executable, "-m", f"distributed.cli.{program}", "--scheduler-file", "at.json", *LOOPBACK]
            process = stack.enter_context(subprocess.Popen([*command, *options], cwd=folder, stderr=subprocess.DEVNULL))
            stack.callback(process.kill)
            return process

        start("dask_scheduler", "--port", "0")
        workers = [start("dask_worker", "--no-nanny", "--nthreads", "3", "--local-directory", ".") for _ in range(2)]
        with distributed.Client(scheduler_file=str(folder / "at.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            address = client.scheduler.address
        yield address, workers


def graph(store):
    return sorted(ontoextract("export", "--format", "ntriples", "--store", store).stdout.splitlines())


def test_a_killed_worker_changes_nothing(cluster, tmp_path, monkeypatch):
    from ontoextract.workers.cluster import dask_executor

    address, workers = cluster
    names = [f"QU{a}{b}" for a in "ABCD" for b in "KLMNOP"]
    records = [record(f"https://{name}.example/", call(name)) for name in names]
    # An archive within the archive misleads a worker that looks for its range's first record.
    inner = record("https://inner.example/", call("INNER")) * 12
    records.insert(9, record("https://a.example/a.warc", inner, Content_Type="application/warc"))
    (tmp_path / "a.warc").write_bytes(b"".join(records[:16]))
    (tmp_path / "b.warc.gz").write_bytes(gzipped(records[16:])[:-50])
    (tmp_path / "c.html").write_bytes(call("NIB"))
    sources, domain = [str(path) for path in sorted(tmp_path.iterdir())], load_domain()
    monkeypatch.setattr(dask_executor, "RANGE_BYTES", 1500)

    with open_writer(tmp_path / "here") as store:
        expected = list(map(str, pipeline.ingest(read_sources(sources), domain, store)))
    with closing(dask_executor.DaskExecutor(address, 60)) as executor, open_writer(tmp_path / "there") as store:
        outcomes = pipeline.ingest(scan_sources(sources), domain, store, executor)
        receipts = [next(outcomes) for _ in range(4)]
        workers[0].kill()
        receipts += outcomes
    assert list(map(str, receipts)) == expected
    assert sum("'new'" in line for line in expected) == len(names)
    assert graph(tmp_path / "there") == graph(tmp_path / "here")


def test_the_workers_get_a_user_s_domain_with_its_imports(cluster, tmp_path):
    imports = "<> <http://www.w3.org/2002/07/owl#imports>"
    turtle = {
        "mine": f"{imports} <{(tmp_path / 'base').as_uri()}> .",
        "base": f"""{imports} <https://w3id.org/ontoextract/science> .
            @prefix cfp: <https://w3id.org/ontoextract/science/extractors#> .
            cfp:notificationCue <https://w3id.org/ontoextract/extraction#term> "white smoke"@en .""",
    }
    for name, text in turtle.items():
        (tmp_path / name / "ontologies").mkdir(parents=True)
        (tmp_path / name / "ontologies/a.ttl").write_text(text)
    page = call().replace(b"Notification", b"White smoke")
    (tmp_path / "a.warc").write_bytes(record("https://quill.example/", page) + record("https://a.example/", b"Ink"))
    command = ["extract", "a.warc", "absent.html", "--domain", "mine", "--format", "jsonl"]
    here, there = (ontoextract(*command, *more, cwd=tmp_path) for more in ([], ["--scheduler", cluster[0]]))
    assert (there.returncode, there.stdout, there.stderr) == (1, here.stdout, here.stderr)
    assert json.loads(there.stdout)["records"][0]["notificationDate"] == "2027-04-20"

    from ontoextract.workers.cluster.domain_bundle import bundle_domain

    bundle = bundle_domain(load_domain(tmp_path / "mine").folders)
    (tmp_path / "base").rename(tmp_path / "gone")
    assert [folder.name for folder in load_domain(bundle.unpack()).folders.lineage] == ["science", "base", "mine"]


def test_a_bad_address_is_refused():
    done = ontoextract("extract", "a.html", "--scheduler", "foo://127.0.0.1:1")
    assert (done.returncode, "unknown address scheme" in done.stderr) == (2, True)


def test_the_extra_is_named_when_it_is_missing():
    script = "import sys; sys.modules['distributed'] = None; from ontoextract.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", script, "extract", "a", "--scheduler", "b"], capture_output=True)
    assert (done.returncode, b"pip install 'distributed" in done.stderr) == (2, True)
