"""From a site to a pull request for a tracker, through a real store."""

from datetime import UTC, datetime

import pytest
from support.little_web import hosting
from support.manual import blocks
from support.quill_site import Keeper, dates, front, save, save_site
from support.trackers import AI, CCF, QUILL_IN_CCF, added_lines, broken_rules

from ontoextract import Store


@pytest.fixture
def keeper(tmp_path):
    return Keeper(tmp_path / "store")


def test_a_watched_site_updates_checkouts_of_both_trackers(keeper, tmp_path):
    with hosting() as web:
        web.pages = {"/2027/": front(), "/2027/dates.html": dates()}
        entry = f"{{acronym: QUILL, url: '{web.address}/2027/', dblp: quill, rank: {{ccf: B, core: A*}}}}"
        watch_list = save(tmp_path / "watch.yml", f"series:\n  - {entry}\n")
        Store(keeper.store).watch(watch_list, now=datetime(2027, 1, 4, tzinfo=UTC), delay=0, page_timeout=None)

    file = save(tmp_path / "ccf/conference/DB/quill.yml", QUILL_IN_CCF)
    summary = keeper("export", "--format", CCF, "--update", tmp_path / "ccf").stdout
    (documented,) = blocks("docs/exports.md", "markdown")
    heading, change = documented.replace("https://quill.example", web.address).split("\n\n")
    assert summary.startswith(heading)
    assert summary.endswith(change)
    added = added_lines(QUILL_IN_CCF.replace("02-26", "03-05"), file.read_text())
    assert (added, broken_rules(CCF, file.read_text())) == (["rank:", "ccf: B", "core: A*", "dblp: quill"], [])
    assert keeper("export", "--format", CCF, "--update", tmp_path / "ccf").output == ""

    last_year = "- title: QUILL\n  year: 2026\n  id: quill26\n  date: June 2026\n"
    file = save(tmp_path / "ai/src/data/conferences/quill.yml", last_year)
    assert "- New edition" in Store(keeper.store).export(AI, update=tmp_path / "ai").text
    expected = {"id: quill27", "date: '2027-03-05 23:59:59'", "rankings: 'CCF: B, CORE: A*'"}
    assert expected <= set(added_lines(last_year, file.read_text()))
    assert broken_rules(AI, file.read_text()) == []


def test_a_correction_and_a_linked_dblp_key_are_carried(keeper, tmp_path):
    keeper("ingest", save_site(tmp_path / "site"))
    keeper("link", save(tmp_path / "links.csv", "acronym,dblp\nQUILL,https://dblp.org/db/conf/quill/\n"))
    keeper("correct", "set", "quill-2027", "submissionDeadline=2027-03-12", "--note", "Mail from the chair")
    file = save(tmp_path / "quill.yml", QUILL_IN_CCF)
    summary = keeper("export", "--format", CCF, "--update", file).stdout
    assert file.read_text() == QUILL_IN_CCF.replace("02-26", "03-12") + "  dblp: quill\n"
    assert "`Mail from the chair` · checked on " in summary


def test_an_unsure_deadline_waits_until_it_is_checked(keeper, tmp_path):
    keeper("ingest", save(tmp_path / "index.html", front(body="<p>Send us something by 5 March, the due date.")))
    assert keeper.event()["evidence"]["submissionDeadline"]["confidence"] < 0.95
    file = save(tmp_path / "quill.yml", QUILL_IN_CCF)
    result = keeper("export", "--format", CCF, "--update", file)
    assert (result.stdout, file.read_text()) == ("", QUILL_IN_CCF)
    assert "held back" in result.stderr
    keeper("correct", "check", "quill-2027", "submissionDeadline")
    assert "checked on" in keeper("export", "--format", CCF, "--update", file).stdout
    assert file.read_text() == QUILL_IN_CCF.replace("02-26", "03-05")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--format", "ics", "--update", "a.yml"], "--update needs --format"),
        (["--format", CCF, "--update", "a.yml", "--merge", "a.yml"], "either --merge or --update"),
        (["--format", CCF, "--no-new-series"], "--no-new-series needs --merge"),
    ],
)
def test_options_that_contradict_each_other_are_refused(keeper, options, cause):
    assert cause in keeper("export", *options, status=2).stderr


def test_an_update_takes_a_filter_by_area(keeper, tmp_path):
    site = save_site(tmp_path / "site")
    save(site / "index.html", front().replace("Ink flow", "Computer vision"))
    keeper("ingest", site)
    file = save(tmp_path / "quill.yml", QUILL_IN_CCF)
    assert keeper("export", "--format", CCF, "--update", file, "--area", "Law").stdout == ""
    assert "Submission extended" in keeper("export", "--format", CCF, "--update", file, "--area", "AI").stdout
