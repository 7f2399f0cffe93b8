import csv
import io
import json
import os
import subprocess
import sys
from dataclasses import replace

import pyshacl
import pytest
import rdflib
from support.readings import RULE, SCI, claims, document, put, quill, reading, science
from support.running import COMMAND, ontoextract

from ontoextract.authoring.scaffold import write_domain
from ontoextract.claims.outputs import as_explanation
from ontoextract.cli.output.explanation import format_explanation
from ontoextract.cli.output.terminal import show
from ontoextract.extraction.page_extraction import Rival
from ontoextract.rdf.facts import Evidence
from ontoextract.sparql.replication.sent_log import open_sent_log
from ontoextract.store.writer import open_writer

CALL = """<html lang="en"><title>{acronym} 2027: Call for Papers</title>
<h1>{acronym} 2027: 5th International Conference on Quill Systems</h1>
<p>June 14-17, 2027, Porto, Portugal</p>
<h2>Call for Papers</h2><p>We invite authors to submit original research papers to the conference.</p>
<h2>Important Dates</h2>
<ul><li>Paper submission deadline: March 19, 2027</li><li>Notification of acceptance: April 20, 2027</li></ul>"""
ACRONYM = rdflib.URIRef(SCI.acronym.value)
HOSTILE = "=1+1 [bold red]x[/nothing] :smile: \x1b[2J\x9b2J"
VENUE = "SELECT ?venue { [] sci:venue ?venue }"


@pytest.fixture(scope="module")
def calls(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    for acronym in ("NIB", "QUILL"):
        (folder / f"{acronym}.html").write_text(CALL.format(acronym=acronym))
    (folder / "soup.txt").write_text("Chop two onions, and let them simmer in the broth for an hour.")
    return folder


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("store")
    with open_writer(folder) as writer:
        put(writer, "a", quill(venue=HOSTILE))
    return folder


def lines(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_starting_imports_nothing_slow():
    script = "import sys, ontoextract.cli; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"pyshacl", "rdflib", "starlette", "lxml", "rich"} & set(modules)


def test_extracting_a_page_again_loads_only_what_it_needs(calls):
    script = """import atexit, sys
atexit.register(lambda: print(*sys.modules, file=sys.stderr))
from ontoextract.cli import main
main()"""
    arguments = ["extract", calls / "NIB.html", "--format", "jsonl", "--workers", "0"]
    first = ontoextract(*arguments)
    again = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True)
    assert again.stdout == first.stdout
    modules = set(again.stderr.split())
    assert "ontoextract.extraction.stages" in modules
    assert not {"pyshacl", "rdflib", "parsel", "w3lib", "rich", "babel.dates", "ontoextract.store"} & modules


def test_extract_gives_a_line_for_each_page_in_order_with_any_number_of_workers(calls):
    done = ontoextract("extract", calls, "--format", "jsonl")
    assert [[found["acronym"] for found in page["records"]] for page in lines(done)] == [["NIB"], ["QUILL"], []]
    assert lines(done)[0]["source"] == str(calls / "NIB.html")
    assert ontoextract("extract", calls, "--format", "jsonl", "--workers", 2).stdout == done.stdout


@pytest.mark.parametrize(("format_", "parser"), [("turtle", "turtle"), ("trig", "trig"), ("jsonld", "json-ld")])
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_extract_as_rdf(calls, format_, parser):
    text = ontoextract("extract", calls, "--format", format_).stdout
    graph = rdflib.Dataset(default_union=True)
    graph.parse(data=text, format=parser)
    assert {str(value) for value in graph.objects(None, ACRONYM)} == {"NIB", "QUILL"}
    assert "March 19, 2027" in text
    assert calls.name not in text


def test_the_table_and_the_explanation():
    page = CALL.format(acronym="QUILL")
    table, explanation = (ontoextract(command, "-", input=page).stdout for command in ("extract", "explain"))
    assert "2027-03-19" in table
    assert all(words in explanation for words in ("Kind", "content", "March 19, 2027", "confidence"))


def test_the_explanation_shows_rivals_and_what_was_withheld(capsys):
    rival = Rival(SCI.acronym, "NIB", Evidence("NIB, ada@vellum.example", 0, 3, RULE, 0.4), "a better one was found")
    found = replace(reading(quill(endDate="2027-02-30")), rivals=(rival,))
    explanation = as_explanation(document(), found, claims(quill(endDate="2027-02-30")), science())
    show(*format_explanation(explanation, rivals_per_property=3))
    record, rest = capsys.readouterr().out.split("Rivals that lost")
    assert ("cue +2" in record, "2027-02-30" in record) == (True, False)
    assert all(words in rest for words in ("a better one was found", "NIB, [mail address]", '"endDate: 2027-02-30"'))


def test_explain_stops_at_the_time_limit():
    slow = CALL.format(acronym="QUILL") + "<p>Papers due: 5 March 2027" * 3000
    done = ontoextract("explain", "-", "--page-timeout", 0.01, input=slow)
    assert (done.returncode, done.stdout, "time limit" in done.stderr) == (2, "", True)


def test_statuses_and_one_line_for_each_failure(calls, tmp_path):
    (tmp_path / "empty.html").touch()
    bad = [tmp_path / "empty.html", tmp_path / "absent.html"]
    some = ontoextract("extract", bad[0], calls / "NIB.html", bad[1], "--format", "jsonl")
    assert (some.returncode, len(lines(some))) == (1, 1)
    assert [str(path) in line for path, line in zip(bad, some.stderr.splitlines(), strict=True)] == [True, True]
    assert ontoextract("extract", *bad).returncode == 2


def test_ingest_then_query_then_ingest_again(calls, tmp_path):
    first = ontoextract("ingest", calls, "absent.html", "--base", "https://a.example", "--workers", 2, cwd=tmp_path)
    assert (first.returncode, first.stdout) == (1, "")
    assert "4 pages: 3 new, 1 failed" in first.stderr
    found = csv.DictReader(io.StringIO(ontoextract("query", "events", "--format", "csv", cwd=tmp_path).stdout))
    assert [(row["event"], row["due"]) for row in found] == [
        ("https://a.example/event/nib-2027", "2027-03-19"),
        ("https://a.example/event/quill-2027", "2027-03-19"),
    ]
    again = ontoextract("ingest", calls, cwd=tmp_path)
    assert (again.returncode, "3 unchanged" in again.stderr) == (0, True)
    assert calls.name not in ontoextract("export", "--format", "nquads", cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("format_", "parser"), [("turtle", "turtle"), ("ntriples", "nt"), ("jsonld", "json-ld"), ("rdfxml", "xml")]
)
@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_an_export_passes_pyshacl_with_the_shapes_file_alone(store, format_, parser):
    graph = rdflib.Graph().parse(
        data=ontoextract("export", "--format", format_, "--store", store).stdout, format=parser
    )
    assert list(graph.subjects(ACRONYM)) == [rdflib.URIRef("http://localhost:8000/event/quill-2027")]
    assert pyshacl.validate(graph, shacl_graph=str(science().folders.shapes / "shapes.ttl"))[0]


@pytest.mark.parametrize(
    "arguments",
    [
        *(["query", VENUE, "--format", format_] for format_ in ("table", "json", "csv", "tsv")),
        *(["export", "--format", format_] for format_ in ("jsonl", "turtle", "nquads", "jsonld", "rdfxml")),
    ],
)
def test_page_text_is_neither_markup_nor_a_terminal_command(store, arguments):
    text = ontoextract(*arguments, "--store", store).stdout
    assert "[bold red]x[/nothing] :smile:" in text
    assert not {"\x1b", "\x9b"} & set(text)


@pytest.mark.parametrize("format_", ["table", "json", "csv", "tsv"])
def test_a_querys_own_text_is_no_terminal_command_either(store, format_):
    text = ontoextract("query", f'SELECT ("{HOSTILE}" AS ?text) {{}}', "--format", format_, "--store", store).stdout
    assert "[bold red]" in text
    assert not {"\x1b", "\x9b"} & set(text)


def test_csv_holds_no_formula(store):
    assert ontoextract("query", VENUE, "--format", "csv", "--store", store).stdout.startswith("venue\n'=1+1")


def test_a_query_from_a_file_from_standard_input_and_with_a_parameter(store, tmp_path):
    query = "SELECT ?acronym { [] sci:acronym ?acronym }"
    (tmp_path / "mine.rq").write_text(query + "\r\n", encoding="utf-16")
    for arguments in ([tmp_path / "mine.rq"], ["-"], ["by-country", "--param", "country=PT"]):
        assert "QUILL" in ontoextract("query", *arguments, "--store", store, input=query).stdout


def test_stored_queries_are_listed_without_a_store(tmp_path):
    assert "--param topic=" in ontoextract("query", cwd=tmp_path).stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["query", "SELECT ?x {"], "bad query: line 1, column 11: this '{' is never closed"),
        (["query", "upcoming"], "upcoming-deadlines"),
        (["query", "DROP ALL"], "updates are refused"),
        (["query", "ASK " + "{" * 50_000 + "}" * 50_000], "too deeply"),
        (["query", "events", "--format", "turtle"], "CONSTRUCT"),
        (["export", "--domain", "astrology"], "no domain 'astrology'"),
        (["validate", "absent.ttl"], "absent.ttl: no such file"),
    ],
)
def test_what_cannot_be_done_is_one_line_and_status_2(store, arguments, said):
    done = ontoextract(*arguments, "--store", store)
    assert (done.returncode, done.stdout, done.stderr.count("\n"), said in done.stderr) == (2, "", 1, True), done.stderr


@pytest.mark.parametrize("arguments", [["query", "events"], ["export"], ["validate"], ["serve", "--port", 0]])
def test_reading_makes_no_store(tmp_path, arguments):
    done = ontoextract(*arguments, cwd=tmp_path)
    assert (done.returncode, "no store" in done.stderr, list(tmp_path.iterdir())) == (2, True, [])


def test_an_ingest_that_reads_nothing_makes_no_store(tmp_path):
    done = ontoextract("ingest", "nope", "neither", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("no such file"), list(tmp_path.iterdir())) == (2, 2, [])


def test_a_failure_before_the_first_page_is_named_once(calls, tmp_path):
    done = ontoextract("ingest", "nope", calls / "NIB.html", cwd=tmp_path)
    assert (done.returncode, done.stderr.count("nope"), "holds 1 record" in done.stderr) == (1, 1, True)


def test_a_moved_domain_is_found_again_as_the_error_says(tmp_path):
    write_domain(tmp_path / "jobs")
    ontoextract("ingest", "jobs/examples/pages", "--domain", "jobs", cwd=tmp_path)
    (tmp_path / "jobs").rename(tmp_path / "posts")
    for command in ("export", "review"):
        assert "rebuild --domain NEW" in ontoextract(command, cwd=tmp_path).stderr
    ontoextract("rebuild", "--domain", "posts", cwd=tmp_path)
    assert "Archivist" in ontoextract("query", "vacancies", cwd=tmp_path).stdout


def test_forget_asks_for_a_publish_only_where_there_are_copies(calls, tmp_path):
    ontoextract("ingest", calls, "--store", tmp_path)
    assert "publish" not in ontoextract("forget", calls / "NIB.html", "--store", tmp_path).stderr
    with open_sent_log(tmp_path, "https://copy.example/sparql", create=True):
        pass
    assert "`ontoextract publish` again" in ontoextract("forget", calls / "QUILL.html", "--store", tmp_path).stderr


def test_validate(store, tmp_path):
    assert ontoextract("validate", "--store", store).returncode == 0
    turtle = ontoextract("export", "--store", store).stdout
    (tmp_path / "good.ttl").write_text("\ufeff" + turtle)
    (tmp_path / "bad.ttl").write_text(turtle.replace("2027-06-14", "2027-02-30"))
    (tmp_path / "broken.ttl").write_text("<a:a> <a:b> <a:c> .\n<a:a> oops .")
    good, bad, broken = (ontoextract("validate", f"{name}.ttl", cwd=tmp_path) for name in ("good", "bad", "broken"))
    assert (good.returncode, bad.returncode, broken.returncode) == (0, 1, 2)
    assert "violation" in bad.stdout.splitlines()[0]
    assert "2027-02-30" in bad.stdout
    assert "broken.ttl: line 2" in broken.stderr


@pytest.mark.parametrize("arguments", [["export", "--format", "nquads"], ["export"], ["query", "events"]])
def test_a_closed_pipe_is_no_error(store, arguments):
    read_end, writing = os.pipe()
    os.close(read_end)
    done = subprocess.run([*COMMAND, *arguments, "--store", store], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (done.returncode, done.stderr) == (0, b"")
