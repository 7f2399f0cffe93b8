from datetime import date, time

import pytest
from support.quill_site import Keeper, save_site
from support.trackers import AI, CCF, SAVED_AS, added_lines, broken_rules, due, load, quill

from ontoextract.errors import OntoextractError
from ontoextract.events.trackers.tracker_export import export_tracker

KEPT = """\
# Kept by hand
- title: Quill
  description: Quill Systems  # short
  sub: DB
  rank:
    ccf: A
  dblp: quill
  confs:
    # The first in Europe
    - year: 2027
      id: quill2027
      link: https://quill.example/
      timeline:
        - deadline: '2027-03-06 03:59:00'
          comment: "ask first"
      timezone: UTC-8
      date: Jun 14-17, 2027
      place: Porto  # by the river

# Another
- title: NIB
  confs: []
"""


@pytest.fixture
def merged(tmp_path):
    def merge(name, text, *events):
        (tmp_path / "kept.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return export_tracker(name, events, tmp_path / "kept.yml")

    return merge


def test_the_command_writes_both_formats_and_merges(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    result = keeper("export", "--format", CCF)
    edition = {"year": 2027, "id": "quill27", "timeline": [{"deadline": "2027-03-05 23:59:59"}], "timezone": "AoE"}
    edition |= {"date": "June 14-17, 2027", "place": "Porto, Portugal"}
    assert load(result.stdout) == [{"title": "QUILL", "description": "Conference on Quill Systems", "confs": [edition]}]
    assert result.stderr == "QUILL 2027: to fill in: sub, rank, dblp, link\n"
    assert load(keeper("export", "--format", AI).stdout)[0]["deadlines"] == [
        {"type": "paper", "label": "Submission", "date": "2027-03-05 23:59:59", "timezone": "AoE"},
        {"type": "notification", "label": "Notification", "date": "2027-04-20 23:59:59"},
    ]
    (tmp_path / "kept.yml").write_text(KEPT)
    assert keeper("export", "--format", CCF, "--merge", tmp_path / "kept.yml").stdout == KEPT


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(OntoextractError, match=r"none\.yml: No such file"):
        export_tracker(CCF, [], tmp_path / "none.yml")


@pytest.mark.parametrize("saved", [KEPT, "\ufeff" + KEPT.replace("\n", "\r\n")])
def test_a_file_that_agrees_comes_back_as_it_was(merged, saved):
    assert merged(CCF, saved, quill()) == (saved, [])


def test_a_disagreement_is_reported_and_the_tracker_s_value_kept(merged):
    text, (line,) = merged(CCF, KEPT, quill(due("2027-03-12T23:59:59-12:00")))
    assert text == KEPT
    assert "kept '2027-03-06 03:59:00', but the call says '2027-03-13 03:59:59'" in line


def test_a_gap_is_filled_in_the_tracker_s_zone(merged):
    text, _ = merged(CCF, KEPT.replace("'2027-03-06 03:59:00'", "TBD"), quill())
    assert text == KEPT.replace("03:59:00", "03:59:59")


def test_a_new_edition_comes_before_the_next_entry_s_comment(merged):
    text, _ = merged(CCF, KEPT, quill(year=2028))
    assert "# by the river\n    - year: 2028\n" in text
    assert "      place: Porto, Portugal\n\n# Another\n" in text


def test_rounds_are_paired_by_their_dates(merged):
    early = [due("2026-10-01T23:59:59-12:00", "abstract", round="1"), due("2026-10-08T23:59:59-12:00", round="1")]
    text, report = merged(CCF, KEPT, quill(*early, due(round="2")))
    added = {"abstract_deadline": "2026-10-02 03:59:59", "deadline": "2026-10-09 03:59:59", "comment": "round 1"}
    assert (load(text)[0]["confs"][0]["timeline"][1:], report) == ([added], [])


@pytest.mark.parametrize(
    ("deadline", "written", "zone"),
    [
        (due("2027-03-05T12:00:00+05:30"), "2027-03-05 06:30:00", "UTC"),
        (due("2027-03-05T12:00:00-05:00"), "2027-03-05 12:00:00", "UTC-5"),
        (due("2027-03-05", time=time(17)), "2027-03-05 17:00:00", None),
        (due("2027-03-15", is_approximate=True), "TBD", None),
    ],
)
def test_no_zone_and_no_day_is_invented(deadline, written, zone):
    text, report = export_tracker(CCF, [quill(deadline)])
    (edition,) = load(text)[0]["confs"]
    assert (edition["timeline"], edition.get("timezone")) == ([{"deadline": written}], zone)
    assert ("timezone" in report[-1]) == (zone is None)


def test_the_older_keys_of_ai_deadlines_are_compared(merged):
    kept = "- title: QUILL\n  year: 2027\n  deadline: 2027-03-01 23:59:59\n  timezone: Europe/Lisbon\n  hindex: 9\n"
    text, report = merged(AI, kept, quill())
    assert text.startswith(kept)
    assert "deadlines" not in load(text)[0]
    assert "the call says '2027-03-06 11:59:59'" in report[0]


@pytest.mark.parametrize("name", [CCF, AI])
def test_merging_again_changes_nothing_and_namesakes_stay_apart(merged, name):
    events = [quill(series="series/a"), quill(path="event/r", name="Quality in Llamas", series="series/b")]
    text, _ = export_tracker(name, events)
    assert [text.count(f"id: {id_}\n") for id_ in ("quill27", "quill27-2")] == [1, 1]
    assert merged(name, text, *events)[0] == text


@pytest.mark.parametrize("name", ["NO", "12:30", "a: b # c", "*x", "!!python/object:x", "- é"])
def test_text_stays_text(name):
    (entry,) = load(export_tracker(AI, [quill(name=name, home_page="javascript:alert(1)")])[0])
    assert (entry["full_name"], entry.get("link")) == (name, None)


@pytest.mark.parametrize("change", [{"acronym": None}, {"year": None}, {"status": "cancelled"}])
def test_what_a_tracker_cannot_hold_is_named(change):
    text, (line,) = export_tracker(AI, [quill(**change)])
    assert load(text) == []
    assert "left out" in line


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        (CCF, "# x\n- title: a\n  b: c: d\n", "line 3: not valid YAML"),
        (CCF, "- title: a\n  day: 2027-13-45\n", "not valid YAML"),
        (CCF, "services:\n  web: 1\n", "a list of entries"),
        (CCF, "- title: a\n  year: 2027\n", "entry 1 has no list of 'confs'"),
        (AI, KEPT, "entry 1 has no 'year'"),
        (AI, b"\x89PNG\r\n\x1a\n\0", "not valid YAML"),
    ],
)
def test_a_broken_or_foreign_file_is_refused_in_a_line(merged, name, text, cause):
    with pytest.raises(OntoextractError, match=cause) as caught:
        merged(name, text, quill())
    assert "\n" not in str(caught.value)


ODD_LAYOUT = """\
---
-   title: NIB   # spaces kept
    year: 2026
    id: "nib26"
    deadlines:
      - { type: paper, label: Papers, date: '2026-01-09 23:59:59' }
    tags:
    - ink
    start: 2026-06-08
    venue: null
    note: A note that is folded
      over two lines.


# The end
"""


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_merge_of_nothing_changes_nothing(merged, saved_as):
    assert merged(AI, saved_as(ODD_LAYOUT)) == (saved_as(ODD_LAYOUT), [])


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize(("name", "kept"), [(CCF, KEPT), (AI, ODD_LAYOUT)], ids=[CCF, AI])
def test_a_merge_only_adds_lines_and_keeps_their_ends(merged, name, kept, saved_as):
    text, _ = merged(name, kept, quill(year=2028))
    assert "id: quill28" in added_lines(kept, text)
    assert merged(name, saved_as(kept), quill(year=2028))[0] == saved_as(text)


def test_other_series_can_be_left_out(tmp_path):
    keeper = Keeper(tmp_path / "store")
    keeper("ingest", save_site(tmp_path / "site"))
    (file := tmp_path / "nib.yml").write_text(ODD_LAYOUT)
    assert "QUILL" in keeper("export", "--format", AI, "--merge", file).stdout
    assert keeper("export", "--format", AI, "--merge", file, "--no-new-series").stdout == ODD_LAYOUT


@pytest.mark.parametrize("second_round", ["2027-04-09", "2027-03-30"])
def test_a_deadline_given_with_and_without_its_round_is_one_round(second_round):
    rounds = [due("2026-11-20T23:59:59-12:00", round="1"), due(f"{second_round}T23:59:59-12:00", round="2")]
    banner = due("2027-04-09T23:59:59-12:00", replaces=(date(2027, 3, 30),))
    text, _ = export_tracker(CCF, [quill(*rounds, banner)])
    assert load(text)[0]["confs"][0]["timeline"] == [
        {"deadline": "2026-11-20 23:59:59", "comment": "round 1"},
        {"deadline": "2027-04-09 23:59:59", "comment": "round 2"},
    ]


@pytest.mark.parametrize(
    ("label", "types"), [("Workshop Proposal Submission", ["submission", "paper"]), ("Papers", ["submission"])]
)
def test_the_label_tells_workshop_proposals_from_papers(merged, label, types):
    item = f"{{type: submission, label: {label}, date: '2027-03-05 23:59:59', timezone: AoE}}"
    text, _ = merged(AI, f"- title: QUILL\n  year: 2027\n  deadlines:\n  - {item}\n", quill())
    assert [item["type"] for item in load(text)[0]["deadlines"]] == types


def test_an_edition_without_dates_passes_the_rules_of_ai_deadlines():
    text, report = export_tracker(AI, [quill(start=None, end=None)])
    assert broken_rules(AI, text) == []
    assert "date" in report[-1]


def test_what_the_watch_list_says_completes_an_entry_of_ccf_deadlines():
    assert broken_rules(CCF, export_tracker(CCF, [quill()])[0]) == ["sub", "rank", "dblp", "link"]
    listed = quill(home_page="https://quill.example/", dblp="conf/quill", ranks=("CCF B", "CORE C+"), tags=("db",))
    text, report = export_tracker(CCF, [listed])
    assert (broken_rules(CCF, text), report) == ([], [])
    assert [load(text)[0][key] for key in ("sub", "rank", "dblp")] == ["DB", {"ccf": "B"}, "quill"]
