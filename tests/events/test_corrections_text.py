from dataclasses import replace

import pytest

from ontoextract.errors import OntoextractError, UsageError
from ontoextract.events.corrections.corrections_reader import parse_corrections, read_corrections
from ontoextract.events.corrections.corrections_writer import write_entries
from ontoextract.store.curation.correction_entries import CorrectionEntry, EntryItem


@pytest.fixture
def file(tmp_path):
    return tmp_path / "corrections.yml"


def rewrite(file, text, body):
    file.write_bytes(text.encode())
    old = read_corrections(file).get("fern-2027")
    (new,) = parse_corrections(file, f"FERN 2027: {body}").values()
    write_entries(file, [(old.corrections if old else CorrectionEntry(), new)], {"topics", "deadlines"})
    return file.read_bytes().decode()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("FERN:\n  city: Tartu", "line 1: 'FERN' is not a series and a year"),
        ("FERN 2027:\ncity: Tartu", "line 2: 'city' is not a series and a year"),
        ("FERN 2027:\nfern-2027:", "line 2: 'fern-2027' is already on line 1"),
        ("FERN 2027:\r\n  city: A\r\n  city: B", "line 3: 'city' is already on line 2"),
        ("FERN 2027:\n  venue:\n  city: A", "line 2: 'venue' has no value"),
        ("FERN 2027:\n  checked: [city]", "line 2: 'checked' must have each key with the value"),
        ("FERN 2027:\n  hidden: perhaps", "line 2: 'hidden' must be true or false"),
        ("FERN 2027:\n\tcity: A", "line 2: not valid YAML"),
        ("- FERN 2027", "line 1: the file must have a heading"),
    ],
)
def test_a_mistake_is_named_by_its_line(file, text, message):
    with pytest.raises(UsageError, match=message):
        parse_corrections(file, text)


@pytest.mark.parametrize(
    ("text", "body", "expected"),
    [
        ("", "{country: NO}", 'FERN 2027:\n  country: "NO"\n'),
        ("---\n# Ours", "{city: A}", "---\n# Ours\n\nFERN 2027:\n  city: A\n"),
        ("{}\n", "{city: A}", "FERN 2027:\n  city: A\n"),
        ("FERN 2027: # soon\nMOSS 2027:\n", "{city: A}", "# soon\nFERN 2027:\n  city: A\nMOSS 2027:\n"),
        ("FERN 2027: {city: A} # a\n", "{city: B}", "FERN 2027: {city: B} # a\n"),
        ("fern-2027:\n  city: 'A # b' # c\n  venue: V\n", "{venue: V}", "fern-2027:\n  # c\n  venue: V\n"),
        ("FERN 2027:\n  note: |\n    A\n    B\n\n# z\n", "{note: C}", "FERN 2027:\n  note: C\n\n# z\n"),
        (
            "FERN 2027:\n  topics:\n  - A # a\n  # b\n  - B\n  series.name: S\n",
            "{topics: [B, C, D], series: {name: S}}",
            "FERN 2027:\n  topics:\n  # a\n  - C\n  # b\n  - B\n  - D\n  series.name: S\n",
        ),
        ("MOSS 2027:\n  city: B\n\nFERN 2027:\n  city: A\n", "{}", "MOSS 2027:\n  city: B\n"),
    ],
)
def test_only_what_changes_is_written(file, text, body, expected):
    assert rewrite(file, text, body) == expected


@pytest.mark.parametrize("text", ["a: b", "a #b", "- a", "a\nb", "null", "12:30", "é, {x}", "a\u2028b", "*a", "a:"])
def test_any_text_is_read_back(file, text):
    (empty,) = parse_corrections(file, "FERN 2027:").values()
    entry = CorrectionEntry(sets=(EntryItem("deadlines", fields=(("label", text),)),), note=text)
    write_entries(file, [(empty.corrections, replace(empty, corrections=entry))], {"deadlines"})
    assert read_corrections(file)["fern-2027"].corrections == entry


def test_what_is_saved_meanwhile_is_never_overwritten(file):
    (new,) = parse_corrections(file, "FERN 2027: {city: A}").values()
    file.write_text("MOSS 2027: {city: B}\n")
    write_entries(file, [(CorrectionEntry(), new)], ())
    assert list(read_corrections(file)) == ["moss-2027", "fern-2027"]
    with pytest.raises(OntoextractError, match="was edited just now"):
        write_entries(file, [(CorrectionEntry(), new)], ())


def test_a_value_that_another_entry_shares_is_not_changed(file):
    text = "FERN 2027:\n  city: &here A\nMOSS 2027:\n  city: *here\n"
    with pytest.raises(OntoextractError, match="edit the entry by hand"):
        rewrite(file, text, "{city: B}")
    assert file.read_text() == text
