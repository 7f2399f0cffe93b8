"""The package that docs/domains.md describes, installed on the path."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from support.running import ontoextract
from support.toy_domain import FRAME

DOCS = (Path(__file__).parents[2] / "docs/domains.md").read_text()
CODE, PROJECT = (re.search(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)[1] for language in ("python", "toml"))
((GROUP, OFFERED),) = tomllib.loads(PROJECT)["project"]["entry-points"].items()
USE = """:isbn a ex:DataExtractor ; ex:function "isbns" .
:checked a ex:InformationExtractor ; ex:fills :time ; ex:datum :isbn ; ex:requires [ ex:trait "checked" ] ."""
VIEW = """@prefix rec: <https://w3id.org/ontoextract/record#> .
<#view> rec:of <https://soup.example/Recipe> ; rec:field [ rec:key "isbn" ; rec:path <https://soup.example/time> ] ."""


@pytest.fixture
def install(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    (tmp_path / "bookish.py").write_text(CODE)
    for part, turtle in (("ontologies", FRAME + USE), ("shapes", VIEW)):
        (tmp_path / part).mkdir()
        (tmp_path / part / "books.ttl").write_text(turtle)

    def install(package, **functions):
        (info := tmp_path / f"{package}-1.0.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {package}\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text("\n".join([f"[{GROUP}]", *map(" = ".join, functions.items())]))

    return install


def extract(domain):
    return ontoextract("extract", "-", "--domain", domain, "--format", "jsonl", input="9780000000001 or 978-0000000002")


def test_a_package_adds_a_function(install, tmp_path):
    assert "unknown function, 'isbns'" in extract(tmp_path).stderr
    install("bookish", **OFFERED, unused="missing:never_imported")
    assert json.loads(extract(tmp_path).stdout)["records"][0]["isbn"] == "9780000000002"
    assert ontoextract("domain", "check", tmp_path).returncode == 0


@pytest.mark.parametrize("declares", [True, False])
def test_a_function_is_checked_only_against_what_it_declares(install, tmp_path, declares):
    install("bookish", **OFFERED)
    if not declares:
        (tmp_path / "bookish.py").write_text(re.sub(r"(?m)^@Signature.*\n", "", CODE))
    (tmp_path / "ontologies/books.ttl").write_text(FRAME + USE + ':checked ex:unless [ ex:trait "cheked" ] .')
    assert json.loads(extract(tmp_path).stdout)["records"][0]["isbn"] == "9780000000002"
    done = ontoextract("domain", "check", tmp_path)
    assert ("did you mean 'checked'?" in done.stdout, done.returncode) == (declares, int(declares))


def test_a_function_that_cannot_be_loaded_or_told_from_another_is_named(install, tmp_path):
    install("broken", isbns="missing:find")
    assert "'isbns' cannot be loaded from missing:find" in extract(tmp_path).stderr
    install("bookish", **OFFERED)
    assert "offered more than once: bookish:find_isbns, missing:find" in ontoextract("domain", "check", tmp_path).stdout
