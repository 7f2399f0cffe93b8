"""What `export --update` changes in a tracker's files, and what it leaves alone."""

from datetime import date

import pytest
from support.trackers import AI, CCF, SAVED_AS, added_lines, broken_rules, due, load, quill

from ontoextract.errors import OntoextractError
from ontoextract.events.trackers.citations import CitedValue
from ontoextract.events.trackers.tracker_update import update_tracker

CCF_FILE = """\
# Kept by hand
- title: QUILL
  description: Conference on Quill Systems
  sub: DB
  rank:
    ccf: B
  dblp: quill
  confs:
    - year: 2027
      id: quill2027
      link: https://quill.example/2027/
      timeline:
        - deadline: '2027-02-26 23:59:59'  # see the call
      timezone: AoE
      date: June 14-17, 2027
      place: Porto, Portugal
"""
AI_FILE = """\
- title: QUILL
  year: 2027
  id: quill27
  full_name: The Conference on Quill Systems
  deadline: '2027-02-26 23:59:59'
  deadlines:
    - type: submission
      label: Workshop Proposal Submission
      date: '2027-03-01 23:59:59'
    - {type: paper, label: Paper video submission, date: '2027-03-03 23:59:59'}
    - type: submission
      label: Paper Submission
      date: "2027-02-26 23:59:59"
  timezone: UTC-12
  date: June 14-17, 2027
  start: 2027-06-14
  tags:
  - ink
  rankings: 'CCF: B, CORE: A'
  note: A note that is folded
    over two lines.
"""
both_trackers = pytest.mark.parametrize(("name", "kept"), [(CCF, CCF_FILE), (AI, AI_FILE)], ids=[CCF, AI])
FIELDS = ("name", "year", "start", "end", "city", "country", "submission", "abstract")


def citing(unsure=(), quote="The quote"):
    return lambda _: {field: CitedValue(quote, "https://quill.example/", None, field not in unsure) for field in FIELDS}


def next_edition(*deadlines, **more):
    values = {"year": 2028, "start": date(2028, 6, 12), "end": date(2028, 6, 15)} | more
    return quill(*(deadlines or [due("2028-03-03T23:59:59-12:00")]), **values)


@pytest.fixture
def updated(tmp_path):
    """Update a file with this text, and return its new text, the summary and the notes."""

    def update(name, text, *events, **cited):
        (file := tmp_path / "quill.yml").write_bytes(text.encode())
        summary, notes = update_tracker(name, file, events, citing(**cited))
        assert update_tracker(name, file, events, citing(**cited)).summary == ""
        return file.read_bytes().decode(), summary, notes

    return update


@both_trackers
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_an_extension_changes_only_its_date(updated, name, kept, saved_as):
    text, summary, notes = updated(name, saved_as(kept), quill())
    assert (text, notes) == (saved_as(kept.replace("02-26", "03-05")), [])
    assert "Submission extended from 2027-02-26 23:59 to 2027-03-05 23:59" in summary
    assert summary.endswith("  - `The quote` · <https://quill.example/>\n")


@both_trackers
@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("unsure", [(), ("name", "start", "city", "country")])
def test_a_new_edition_only_adds_lines_and_passes_the_tracker_s_rules(updated, name, kept, saved_as, unsure):
    text, summary, _ = updated(name, kept, next_edition(), unsure=unsure)
    added = added_lines(kept, text)
    assert broken_rules(name, text) == []
    assert ("date: TBD" if unsure else "date: June 12-15, 2028") in added
    assert any("Porto" in line for line in added) == (not unsure)
    assert {"id: quill2028" if name == CCF else "rankings: 'CCF: B, CORE: A'", "timezone: AoE"} <= set(added)
    assert "- New edition" in summary
    assert updated(name, saved_as(kept), next_edition(), unsure=unsure)[0] == saved_as(text)


@both_trackers
@pytest.mark.parametrize(
    ("event", "note"),
    [
        (quill(due(is_confirmed=False)), "held back"),
        (quill(due("2027-02-19T23:59:59-12:00")), "disagreement"),
        (quill(due("2027-06-01T23:59:59-12:00")), "disagreement"),
        (quill(due(track_key="demo", track="Demos")), "may not be the file's track"),
        (quill(due("2027-02-26"), due("2027-04-30", round="2")), "may not be the file's track"),
        (quill(status="cancelled"), "it is cancelled"),
        (quill(name="Quality in Llamas"), "left out"),
        (next_edition(due("2028-03-03T23:59:59-12:00", is_confirmed=False)), "held back"),
        (next_edition(due("2028-03-15", is_approximate=True)), "held back"),
    ],
)
def test_what_is_in_doubt_is_only_reported(updated, name, kept, event, note):
    text, summary, (line,) = updated(name, kept, event)
    assert (text, summary) == (kept, "")
    assert note in line


@both_trackers
@pytest.mark.parametrize("event", [quill(acronym="NIB"), quill(year=2025), quill(due("2027-02-26"))])
def test_other_series_earlier_editions_and_known_dates_change_nothing(updated, name, kept, event):
    assert updated(name, kept, event) == (kept, "", [])


@pytest.mark.parametrize(
    ("before", "zone", "deadline", "after"),
    [
        ("'2027-02-27 03:59:59'", "UTC-8", due(), "'2027-03-06 03:59:59'"),
        ("'2027-02-26 17:00:00'", "UTC-8", due("2027-03-05"), "'2027-03-05 17:00:00'"),
        ("'2027-03-05 23:59:59'", "UTC-8", due(), "'2027-03-05 23:59:59'"),
        ("'2026-12-01 23:59:59'", "AoE", due(replaces=(date(2026, 12, 1),)), "'2027-03-05 23:59:59'"),
        ("'2027-02-26 23:59:59'", "AoE", due(track_key="demo", replaces=(date(2027, 2, 26),)), "'2027-03-05 23:59:59'"),
        ("TBD", "UTC", due(), "'2027-03-06 11:59:59'"),
        ("'2027-03-05'", "AoE", due(), "'2027-03-05'"),
        ("'2027-02-26'", "Unknown", due(), "'2027-03-05'"),
        ("TBD", "Unknown", due("2027-03-05"), "'2027-03-05'"),
    ],
)
def test_a_deadline_is_written_in_the_file_s_zone_and_precision(updated, before, zone, deadline, after):
    kept = CCF_FILE.replace("AoE", zone).replace("'2027-02-26 23:59:59'", "{}")
    text, _, _ = updated(CCF, kept.format(before), quill(deadline))
    assert (text, broken_rules(CCF, text)) == (kept.format(after), [])


def test_a_borrowed_zone_is_named_in_the_summary(updated):
    _, summary, notes = updated(CCF, CCF_FILE, next_edition(due("2028-03-03")))
    assert "2028-03-03 23:59 AoE (the call states no time zone)" in summary
    assert "QUILL 2028: to check: timezone 'AoE' is that of 2027" in notes


def test_a_second_round_is_added_and_not_taken_for_an_extension(updated):
    rounds = due("2027-02-26T23:59:59-12:00", round="1"), due("2027-03-26T23:59:59-12:00", round="2")
    text, _, _ = updated(CCF, CCF_FILE, quill(*rounds))
    assert added_lines(CCF_FILE, text) == ["- deadline: '2027-03-26 23:59:59'", "comment: round 2"]


def test_a_missing_rank_is_added_and_another_one_reported(updated):
    text, summary, (line,) = updated(CCF, CCF_FILE, quill(due("2027-02-26"), ranks=("CCF A", "CORE A*")))
    assert added_lines(CCF_FILE, text) == ["core: A*"]
    assert "as in the watch list" in summary
    assert "disagreement on ccf: kept 'B'" in line


def test_a_quote_stays_text(updated):
    _, summary, _ = updated(CCF, CCF_FILE, quill(), quote="`@all`\n# <b>\x1b")
    assert summary.splitlines()[-1].startswith("  - `` `@all` # <b>")
    assert "\x1b" not in summary


def write_checkout(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def test_a_checkout_is_updated_in_the_series_own_file_despite_bad_files(tmp_path):
    nib = CCF_FILE.replace("QUILL", "NIB")
    others = {
        "conference/types.yml": "- name: Databases\n  sub: DB\n",
        "conference/AI/quill.yml": CCF_FILE.replace("Quill Systems", "Llamas").replace("quill2027", "quill2028"),
        "conference/AI/broken.yml": "- a: b: c\n",
        "conference/AI/ink.yml": CCF_FILE.replace("QUILL", "INK").replace("Porto", "Évora").encode("cp1252"),
        "conference/AI/nib.yml": nib.replace("  sub: DB\n", "  sub: DB\n" * 2),
    }
    write_checkout(tmp_path, others | {"conference/DB/quill.yml": CCF_FILE})
    (file := tmp_path / "conference/DB/quill.yml").chmod(0o640)
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    events = [quill(), next_edition(), quill(acronym="NIB"), quill(acronym="INK")]
    summary, notes = update_tracker(CCF, tmp_path, events, citing())
    assert [path for path in tmp_path.rglob("*.*") if path.read_bytes() != before.get(path)] == [file]
    assert [edition["id"] for edition in load(file.read_text())[0]["confs"]] == ["quill2027", "quill28"]
    assert file.stat().st_mode & 0o777 == 0o640
    headings = [line for line in summary.splitlines() if line.startswith("#")]
    assert headings == [f"### QUILL {year} (`conference/DB/quill.yml`)" for year in (2027, 2028)]
    left_out = "\n".join(note for note in notes if note.startswith("left out"))
    for cause in ("broken.yml, line 1", "ink.yml: cannot be edited: it is not in UTF-8", "repeats the key 'sub'"):
        assert cause in left_out


def test_a_checkout_of_the_other_tracker_is_refused(tmp_path):
    write_checkout(tmp_path, {"conference/DB/quill.yml": CCF_FILE})
    with pytest.raises(OntoextractError, match="has no file of ai-deadlines"):
        update_tracker(AI, tmp_path, [quill()], citing())


def test_a_date_that_an_alias_shares_is_not_changed(tmp_path):
    kept = CCF_FILE.replace("deadline: '", "deadline: &due '") + "      note: *due\n"
    (file := tmp_path / "quill.yml").write_text(kept)
    with pytest.raises(OntoextractError, match="cannot be edited"):
        update_tracker(CCF, file, [quill()], citing())
    assert file.read_text() == kept
