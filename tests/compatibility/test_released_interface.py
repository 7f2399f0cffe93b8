"""The names and the domains that users wrote against the release still work."""

from pathlib import Path

import pytest
from pyoxigraph import Literal
from support import interface
from support.extracting import extracted
from support.quill_site import Keeper, save
from support.running import ontoextract

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("part", ["commands", "api", "terms", "queries", "functions", "traits"])
def test_no_name_is_gone(released, part):
    describe = getattr(interface, part)
    current = describe(ROOT) if part in ("terms", "queries") else describe()
    assert released[part].keys() <= current.keys()
    missing = {name: set(words.split()) - set(current[name].split()) for name, words in released[part].items()}
    assert {name: words for name, words in missing.items() if words} == {}


@pytest.mark.parametrize("name", ["jobs", "extension"])
def test_a_domain_checks_and_reads_its_examples(release, tmp_path, name):
    domain = release / "domains" / name
    assert ontoextract("domain", "check", domain).returncode == 0
    keeper = Keeper(tmp_path)
    keeper("ingest", domain / "examples/pages", "--domain", domain)
    query = next((domain / "queries").iterdir()).stem
    assert len(keeper.lines("query", query)) == len(list((domain / "examples/pages").iterdir()))


def test_learnt_cues_weights_and_site_wrappers_still_apply(release):
    domain = release / "domains/learnt"
    (record,) = extracted((domain / "call.html").read_text(), domain)["records"]
    assert record["cameraReadyDate"] == "2027-05-09"
    assert "submissionDeadline" not in record
    records = extracted((domain / "list.html").read_text(), domain)["records"]
    assert [record["name"] for record in records] == ["Ink Days", "Wax Matters", "Paper Futures", "Nib Forum"]


@pytest.mark.parametrize("name", interface.DOMAINS)
def test_every_signal_can_be_reweighed_by_its_released_name(released, tmp_path, name):
    lines = [
        "@prefix ex: <https://w3id.org/ontoextract/extraction#> .",
        f"<> <http://www.w3.org/2002/07/owl#imports> <https://w3id.org/ontoextract/{name}> .",
    ]
    for owner, signals in released["signals"][name].items():
        lines += [f"<{owner}> ex:reweighs [ ex:signal {Literal(signal)} ; ex:weight 1 ] ." for signal in signals]
    save(tmp_path / "mine/ontologies/learnt.ttl", "\n".join(lines))
    done = ontoextract("extract", "-", "--domain", tmp_path / "mine", "--workers", 0, input="Some words.")
    assert done.returncode == 0
    assert "reweighs" not in done.stderr
