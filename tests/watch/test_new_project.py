"""`init` makes a watch list from addresses or from a tracker's checkout."""

import pytest
from support.little_web import hosting
from support.quill_site import front, save
from support.running import ontoextract

from ontoextract import UsageError, WatchedSeries, init
from ontoextract.events.watch_list import read_watch_list

PLACE = "git+https://git.example/ontoextract@1a2b3c"
FERN = "FERN=https://fern.example/"
CCF_DEADLINES = {
    "conference/types.yml": "- {name: Databases, sub: DB}\n",
    "conference/DB/fern.yml": """\
- title: FERN
  description: 'Conference on Ferns: Roots # Fronds'
  sub: DB
  rank: {ccf: B, core: A*, thcpl: N}
  dblp: fern
  confs:
    - {year: 2027, link: 'https://fern.example/2027/'}
    - {year: 2028, link: TBD}
    - {year: 2026, link: 'https://fern.example/2026/'}
""",
    "conference/NW/no.yml": "- {title: NO, sub: NW, dblp: NO DBLP, confs: [{year: 2027, link: 'https://no.example/'}]}",
    "conference/SC/fern.yml": "- {title: Fern, sub: SC, confs: [{year: 2027, link: 'https://cipher.example/'}]}",
    "conference/SC/moss.yml": "- {title: MOSS, sub: SC, confs: []}",
    "conference/SC/torn.yml": "- title: [",
}
AI_DEADLINES = {
    "src/data/conferences/bark.yml": """\
- title: BARK
  year: 2026
  full_name: The 11th Conference on Bark
  link: https://bark.example/2026/
  rankings: 'CCF: A, CORE: A*, THCPL: N'
  tags:
  - machine-learning
- title: BARK
  year: 2027
  link: https://bark.example/2027/
  rankings: null
"""
}
SEC_DEADLINES = {
    "_data/conferences.yml": """\
---
# Security
- name: L&K (Harbour)
  description: Symposium on Locks and Keys
  year: 2027
  link: https://locks.example/LK2027
  deadline: ["%Y-05-31 23:59"]
  tags: [SEC, CONF]
- {name: L&K (Harbour), year: 2026, link: 'https://locks.example/LK2026'}
"""
}
FIRST_AI_DEADLINES = {"_data/conferences.yml": "- {title: 3DF, year: 2027, link: 'https://3df.example/', sub: CV}"}


def checkout(folder, files, encode=str.encode):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(encode(text))
    return folder


def listed(folder, *series, **options):
    report = init(folder / "lab", *series, install_from=PLACE, **options)
    found = read_watch_list(folder / "lab/watch.yml")
    assert report.series == len(found)
    return found, report.notes


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_ccf_deadlines_gives_the_latest_link_and_names_what_is_left_out(tmp_path, encode):
    found, notes = listed(tmp_path, checkout(tmp_path / "ccf", CCF_DEADLINES, encode))
    name, ranks = "Conference on Ferns: Roots # Fronds", ("CCF B", "CORE A*")
    assert found == [
        WatchedSeries("FERN", "https://fern.example/2027/", name, dblp="conf/fern", ranks=ranks, tags=("DB",)),
        WatchedSeries("NO", "https://no.example/", tags=("NW",)),
    ]
    assert "torn.yml, line 1: not valid YAML" in notes[0]
    assert notes[1:] == [
        "left out: MOSS has no address",
        "left out: Fern at https://cipher.example/ has the same acronym as FERN",
    ]


def test_the_other_trackers_make_one_list(tmp_path):
    trackers = enumerate([AI_DEADLINES, SEC_DEADLINES, FIRST_AI_DEADLINES])
    found, notes = listed(tmp_path, *(checkout(tmp_path / str(number), files) for number, files in trackers))
    assert [(one.acronym, one.url, one.name, one.ranks, one.tags) for one in found] == [
        ("3DF", "https://3df.example/", None, (), ("CV",)),
        ("BARK", "https://bark.example/2027/", "Conference on Bark", ("CCF A", "CORE A*"), ("machine-learning",)),
        ("L&K (Harbour)", "https://locks.example/LK2027", "Symposium on Locks and Keys", (), ("SEC", "CONF")),
    ]
    assert notes == []


@pytest.mark.parametrize(("only", "acronyms"), [("core a*", ["FERN"]), (["SC", "no"], ["Fern", "NO"])])
def test_only_keeps_the_series_with_any_of_the_labels(tmp_path, only, acronyms):
    found, _ = listed(tmp_path, checkout(tmp_path / "ccf", CCF_DEADLINES), only=only)
    assert [one.acronym for one in found] == acronyms


def test_addresses_are_typed_or_in_a_file_and_a_page_gives_its_acronym(tmp_path):
    with hosting() as web:
        web.pages = {"/?a=b": front(), "/news": "<h1>News</h1><p>The library opens at nine."}
        file = tmp_path / "sites.txt"
        file.write_text(f"# Ours\r\n\r\nMOSS 2027 = {web.address}/moss\r\n{web.address}/?a=b\r\n", encoding="utf-16")
        found, _ = listed(tmp_path, f"FERN={web.address}/fern", file)
        assert web.asked() == ["/?a=b"]
        for path, cause in {"/news": "does not give the acronym", "/gone": "404.*write ACRONYM="}.items():
            with pytest.raises(UsageError, match=cause):
                listed(tmp_path / "other", web.address + path)
    paths = {"FERN": "/fern", "MOSS": "/moss", "QUILL": "/?a=b"}
    assert found == [WatchedSeries(acronym, web.address + path) for acronym, path in paths.items()]


@pytest.mark.parametrize(
    ("series", "options", "cause"),
    [
        ([], {}, "no series to watch: give addresses"),
        (["蕨=https://fern.example/"], {}, "has no Latin letter"),
        (["fern.example"], {}, "no folder, no file, and no address"),
        (["sites.txt"], {}, "sites.txt, line 2: 'moss' is not an address"),
        (["."], {}, "no checkout of ccf-deadlines"),
        ([FERN], {"only": "DB"}, "no series has the acronym, rank or tag 'DB'"),
        ([FERN], {"install_from": "ontoextract"}, "not on PyPI"),
        ([FERN], {"install_from": "git+https://me:secret@git.example/x"}, "would make public"),
        ([FERN], {"title": "${{ github.token }}"}, "GitHub would evaluate"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(tmp_path, monkeypatch, series, options, cause):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "sites.txt", f"{FERN}\nmoss\n")
    with pytest.raises(UsageError, match=cause):
        init("lab", *series, **{"install_from": PLACE, **options})
    assert not (tmp_path / "lab").exists()


def test_a_folder_keeps_its_files_and_gets_those_that_it_lacks(tmp_path):
    own = {"watch.yml": "series: []  # soon\n", "corrections.yml": "# none\n"}
    checkout(tmp_path, own)
    refused = ontoextract("init", tmp_path, FERN, "--install-from", PLACE)
    assert (refused.returncode, "never overwritten" in refused.stderr) == (2, True)
    done = ontoextract("init", ".", "--install-from", "./vendor/ontoextract", cwd=tmp_path)
    assert done.stderr.splitlines()[:-1] == [
        "The workflow installs vendor/ontoextract, which is missing: put it there and commit it.",
        "Kept watch.yml, which was there already.",
        "Kept corrections.yml, which was there already.",
        "Wrote .gitignore",
        "Wrote .github/workflows/watch.yml",
    ]
    assert {name: (tmp_path / name).read_text() for name in own} == own
