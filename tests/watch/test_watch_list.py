import pytest

from ontoextract import Store, UsageError
from ontoextract.crawl.site_links import is_in_site, linked_year
from ontoextract.events.watch_list import WatchedSeries, read_watch_list

FERN = "series:\n  - acronym: FERN\n    url: https://fern.example/2027/\n"


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_a_list_is_read_as_it_is_written(tmp_path, encoding, line_end):
    more = "    name: Études\n    dblp: https://dblp.org/db/conf/fern/index.html\n    rank: {core: A*, ccf: }\n"
    text = FERN.replace("FERN", "NO") + more + "    tags: 3.10\n    render: yes\n    pages:\n"
    (tmp_path / "watch.yml").write_text(text, encoding=encoding, newline=line_end)
    series = WatchedSeries("NO", "https://fern.example/2027/", "Études", (), "conf/fern", ("CORE A*",), ("3.10",), True)
    assert read_watch_list(tmp_path / "watch.yml") == [series]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("- acronym: FERN", "line 1: the file must have keys"),
        ("series: FERN", "line 1: 'series' must be a list"),
        (FERN + "    tag: ink", "line 4: a series has no key 'tag': did you mean 'tags'"),
        (FERN + "\trender: true", "line 4: not valid YAML"),
        (FERN + "    url: https://moss.example/", "line 4: 'url' is given twice"),
        (FERN + "    render: maybe", "line 4: 'render' must be true or false"),
        (FERN + "    dblp: a b", "line 4: 'a b' is not a dblp key"),
        (FERN + "    pages:\n      - dates.html", "line 5: 'dates.html' is not an address"),
        (FERN + "  - acronym: MOSS", "line 4: the series has no 'url'"),
        (FERN + "  - {acronym: Fern, url: 'https://a.example/'}", "line 4: Fern is already on line 2"),
        (FERN.replace("FERN", "FERN 2027"), "line 2: 'FERN 2027' is an edition"),
    ],
)
def test_a_mistake_is_named_by_line_and_no_store_is_made(tmp_path, text, message):
    (tmp_path / "watch.yml").write_text(text)
    with pytest.raises(UsageError, match=message):
        Store(tmp_path / "store").watch(tmp_path / "watch.yml")
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize(
    ("root", "path", "expected"),
    [
        ("/2027/index.html", "/2027/calls/papers", True),
        ("/2027/", "/2026/", False),
        ("/home/fern-2027", "/dates/fern-2027", True),
        ("/home/fern-2027", "/home/moss-2027", False),
        ("/view/fern/home", "/view/fern/dates", True),
    ],
)
def test_what_is_within_a_site(root, path, expected):
    assert is_in_site(f"https://a.example{path}", f"https://a.example{root}", "FERN") is expected


@pytest.mark.parametrize(
    ("url", "text", "year"),
    [
        ("https://uni.example/ink/", "FERN'28 will be in Porto", 2028),
        ("https://fern2028.example/", "next year", 2028),
        ("https://conf27.example/2028/", "here", 2028),
        ("https://uni.example/moss2028/", "MOSS 2028", None),
        ("https://uni.example/", "INFERN 2028", None),
    ],
)
def test_which_edition_a_link_names(url, text, year):
    assert linked_year(url, text, "https://conf27.example/2027/", "FERN") == year
