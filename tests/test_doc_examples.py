"""The files, queries and output that the docs show. test_docs.py and test_doc_commands.py run their commands."""

import re
from datetime import UTC, datetime

import pytest
from pyoxigraph import NamedNode, RdfFormat, parse
from support import fern_site
from support.little_web import hosting
from support.manual import MANUAL, ROOT, blocks
from support.quill_site import Keeper, save, save_site
from support.running import ontoextract

from ontoextract import Store, UsageError
from ontoextract.cli.output.alert_listing import print_alerts
from ontoextract.cli.parameters import AlertFormat
from ontoextract.domain.domain import load_domain
from ontoextract.events.corrections.corrections_reader import read_corrections
from ontoextract.events.watch_list import read_watch_list
from ontoextract.sources.manifest import read_manifest

OURS = "https://w3id.org/ontoextract/"
SIGNAL = NamedNode(f"{OURS}extraction#signal")
REWEIGHS = NamedNode(f"{OURS}extraction#reweighs")


def each(examples_of):
    """Run a test for each example that the function finds on any page."""
    cases = [(page, example) for page in MANUAL for example in examples_of(page)]
    assert cases
    return pytest.mark.parametrize("example", [example for _, example in cases], ids=[page for page, _ in cases])


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    keeper = Keeper(tmp_path_factory.mktemp("samples") / "store")
    keeper("ingest", ROOT / "examples/pages")
    return keeper


@pytest.fixture
def quill(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    return keeper


@pytest.fixture(scope="module")
def domains():
    return [load_domain("science"), load_domain("cars")]


@pytest.fixture(scope="module")
def shipped():
    """The terms and the names of signals in the shipped Turtle."""
    files = [*(ROOT / "ontologies").rglob("*.ttl"), *(ROOT / "shapes").rglob("*.ttl")]
    quads = [quad for file in files for quad in parse(path=file, base_iri=file.as_uri())]
    return our_terms(quads) | {quad.object.value for quad in quads if quad.predicate == SIGNAL}


def our_terms(quads):
    terms = (term for quad in quads for term in quad.triple)
    return {term.value for term in terms if isinstance(term, NamedNode) and term.value.startswith(OURS)}


@each(lambda page: re.findall(r"\bpython ((?:scripts|benchmarks)/[\w.]+)", (ROOT / page).read_text(encoding="utf-8")))
def test_a_script_exists(example):
    assert (ROOT / example).exists()


@pytest.mark.slow
@each(lambda page: [query for query in blocks(page, "sparql") if "web:phrase" not in query])
def test_a_query_finds_something(example, samples, tmp_path):
    # The query about saved searches needs one to be saved, and is run in tests/search.
    parameters = ["--param", "from=2027-01-01"] if "@param from" in example else []
    assert samples.lines("query", save(tmp_path / "example.rq", example), *parameters)


@pytest.mark.slow
@each(lambda page: blocks(page, "turtle"))
def test_turtle_parses_and_names_only_what_exists(example, domains, shipped):
    prefixes = {**domains[1].prefixes, **domains[0].prefixes, "my": "https://example.org/mine#"}
    header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
    is_whole_file = "@prefix" in example
    quads = list(
        parse(example if is_whole_file else header + example, RdfFormat.TURTLE, base_iri="https://ink.example/")
    )
    changes = {quad.object for quad in quads if quad.predicate == REWEIGHS}
    signals = {quad.object.value for quad in quads if quad.predicate == SIGNAL and quad.subject in changes}
    assert quads
    assert (our_terms(quads) | signals) - shipped == set()


@pytest.mark.slow
@pytest.mark.parametrize(("language", "suffix", "identifiers"), [("csv", "csv", 4), ("turtle", "ttl", 2)])
def test_the_files_of_links_attach_their_identifiers(language, suffix, identifiers, quill, tmp_path):
    (example,) = blocks("docs/curation.md", language)
    assert f"{identifiers} new identifiers" in quill("link", save(tmp_path / f"links.{suffix}", example)).stderr


def test_the_watch_list_and_the_corrections_file_are_read(tmp_path):
    watch_list, corrections = blocks("docs/watching.md", "yaml")
    assert [series.ranks for series in read_watch_list(save(tmp_path / "a.yml", watch_list))] == [("CCF B", "CORE A*")]
    entries = read_corrections(save(tmp_path / "b.yml", corrections))
    assert [entry.heading for entry in entries.values()] == ["FERN 2027", "MOSS 2027"]


def test_the_manifest_is_read(tmp_path):
    (example,) = blocks("docs/sources.md", "csv")
    manifest = read_manifest(save(tmp_path / "manifest.csv", example))
    assert [url for url, _ in manifest.entries.values()] == ["https://quill.example/2027/"]


def test_the_label_is_read(tmp_path):
    (example,) = blocks("docs/learning.md", "json")
    (tmp_path / "pages").symlink_to(ROOT / "examples/pages")
    save(tmp_path / "labels.jsonl", example)
    assert "Waves" in ontoextract("evaluate", tmp_path).stdout


def test_the_alerts_are_those_of_a_moved_deadline(tmp_path, capsys):
    store, moment = Store(tmp_path / "store"), datetime(2027, 1, 4, tzinfo=UTC)
    with hosting() as web:
        watch_list = save(tmp_path / "watch.yml", f"series: [{{acronym: FERN, url: '{web.address}/2027/'}}]")
        for day in ("April 9", "April 16"):
            dates = fern_site.page(f"<h2>Important Dates</h2><ul><li>Paper submission: {day}, 2027 (AoE)</ul>")
            web.pages = {
                "/2027/": fern_site.page(fern_site.INVITATION, links=["dates.html"]),
                "/2027/dates.html": dates,
            }
            alerts = store.watch(watch_list, now=moment, delay=0, page_timeout=None).alerts
        save(tmp_path / "corrections.yml", "FERN 2027:\n  submisionDeadline: 2027-04-23")
        with pytest.raises(UsageError) as mistake:
            store.watch(watch_list, now=moment, delay=0, page_timeout=None)
    table, message = blocks("docs/watching.md", "text")
    assert str(mistake.value).endswith(message.strip())
    for format_, shown in {
        AlertFormat.TABLE: [table],
        AlertFormat.MARKDOWN: blocks("docs/watching.md", "markdown"),
    }.items():
        print_alerts(alerts, format_)
        assert capsys.readouterr().out.replace(web.address, "https://fern.example").split() == shown[0].split()


def test_every_block_is_of_a_kind_that_is_tested():
    anywhere = {"sh", "console", "turtle", "sparql"}
    found = {(page, kind) for page in MANUAL for kind in re.findall(r"```(\w+)", (ROOT / page).read_text("utf-8"))}
    assert {f"{page} {kind}" for page, kind in found if kind not in anywhere} == {
        *("docs/curation.md csv", "docs/sources.md csv", "docs/learning.md json"),
        *("docs/watching.md yaml", "docs/watching.md text", "docs/watching.md markdown"),
        "docs/guides/calendar.md yaml",  # test_docs.py
        "docs/python.md pycon",  # api/test_reading_pages.py
        *("docs/domains.md python", "docs/domains.md toml"),  # recognizers/test_plugins.py
        "docs/exports.md markdown",  # watch/test_pull_request.py
        "docs/merging.md text",  # store/test_explain_record.py
    }
