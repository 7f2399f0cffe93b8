"""The examples in the docs that show no output. test_docs.py runs those that do."""

import json
import re
import shlex

import pytest
import typer
from pyoxigraph import NamedNode, RdfFormat, parse
from support.manual import MANUAL, ROOT, blocks
from support.quill_site import Keeper, save, save_site

from ontoextract.cli import app
from ontoextract.domain.domain import load_domain
from ontoextract.events.corrections.corrections_reader import read_corrections
from ontoextract.events.watch_list import read_watch_list
from ontoextract.sources.manifest import read_manifest

OURS = "https://w3id.org/ontoextract/"
SIGNAL = NamedNode(f"{OURS}extraction#signal")
REWEIGHS = NamedNode(f"{OURS}extraction#reweighs")
COMMAND_LINE = typer.main.get_command(app)


def calls(page):
    """Return the arguments of each `ontoextract` command in a page's shell blocks."""
    found = []
    for line in "".join(blocks(page, "sh")).replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        for start in (at + 1 for at, word in enumerate(words) if word == "ontoextract"):
            ends = (at for at in range(start, len(words)) if words[at] in ("&&", "|", "<", ">", "2>"))
            found.append(words[start : next(ends, None)])
    return found


def parse_call(arguments):
    """Raise as the command line does for an unknown command, option or choice, or a missing or surplus argument."""
    command = COMMAND_LINE
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context(command.name, list(arguments))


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


@each(calls)
def test_a_command_is_one_that_the_command_line_takes(example):
    parse_call(example)


@pytest.mark.parametrize("call", ["ingest a --wrokers", "export --format pdf", "refresh now"])
def test_a_wrong_command_would_be_noticed(call):
    with pytest.raises(Exception, match=call.split()[-1]) as raised:
        parse_call(call.split())
    assert raised.value.exit_code == 2


@each(lambda page: re.findall(r"\bpython ((?:scripts|benchmarks)/[\w.]+)", (ROOT / page).read_text(encoding="utf-8")))
def test_a_script_exists(example):
    assert (ROOT / example).exists()


def queries_of_the_samples(page):
    needing_more = {"--endpoint", "--store", "mine.rq"}
    return [call for call in calls(page) if call[0] == "query" and not needing_more & set(call)]


@pytest.mark.slow
@each(queries_of_the_samples)
def test_a_query_command_runs(example, samples):
    assert samples(*example).stdout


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
def test_the_corrections_apply(quill):
    examples = [call for call in calls("docs/curation.md") if call[:2] in (["correct", "set"], ["correct", "check"])]
    for example in examples:
        quill(*example)
    assert len(quill.lines("correct", "list")) == len(examples) > 0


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


@each(lambda page: blocks(page, "json"))
def test_json_parses(example):
    assert json.loads(example)
