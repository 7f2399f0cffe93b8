import json

import pytest
from support.running import ontoextract

from ontoextract.authoring.checks.check_domain import check
from ontoextract.authoring.scaffold import write_domain
from ontoextract.domain.domain import load_domain
from ontoextract.events.catalog import find_events_domain


def test_an_extension_of_science_is_sound_and_reads_its_page(tmp_path):
    assert ontoextract("domain", "new", "mine", "--extend", "science", cwd=tmp_path).returncode == 0
    assert check(load_domain(tmp_path / "mine")).mistakes == set()
    evaluated = ontoextract("evaluate", "mine/examples", "--domain", "mine", "--format", "json", cwd=tmp_path)
    report = json.loads(evaluated.stdout)
    assert (report["misses"], report["fields"]["pageLimit"]["f1"]) == ([], 100)


def test_an_extension_of_a_folder_moves_with_it(tmp_path):
    write_domain(tmp_path / "here/Ofertas de emprego ñ")
    write_domain(tmp_path / "here/more", extend=str(tmp_path / "here/Ofertas de emprego ñ"))
    report = check(load_domain((tmp_path / "here").rename(tmp_path / "there") / "more"))
    assert (report.mistakes, report.examples) == (set(), 4)


def test_reusing_the_terms_of_events_does_not_make_records_events(tmp_path):
    write_domain(tmp_path)
    (tmp_path / "ontologies/a.ttl").write_text(
        "<#of> <#range> <https://w3id.org/ontoextract/science#ScientificEvent> ."
    )
    assert find_events_domain([load_domain(tmp_path)]) is None


@pytest.mark.parametrize(("arguments", "cause"), [(["."], "is not empty"), (["a", "--extend", "b"], "no domain 'b'")])
def test_a_refusal_writes_nothing(tmp_path, arguments, cause):
    (tmp_path / "notes.txt").touch()
    done = ontoextract("domain", "new", *arguments, cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["notes.txt"]
