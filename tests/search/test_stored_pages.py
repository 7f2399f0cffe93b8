import json

import httpx
import pytest
from support.manual import blocks
from support.quill_site import BASE, dates, save
from support.running import serving

STUDENTS, HOTELS = "Students may ask for travel grants.", "A grant pays for <b> hotels."
ZELDA, OTTERS = "Zelda Zebrafish hands out each grant.", "My grant for the otters was refused."
(JOIN,) = (query for query in blocks("docs/querying.md", "sparql") if "web:phrase" in query)


def found(keeper, *arguments):
    (line,) = keeper.lines("search", *arguments)
    return {passage["text"]: passage.get("record") for passage in line["passages"]}


def test_passages_belong_to_records_by_which_they_can_be_chosen(keeper):
    quill, nib = f"{BASE}event/quill-2027", f"{BASE}event/nib-2027"
    assert found(keeper, "grant") == {STUDENTS: quill, ZELDA: quill, HOTELS: nib, OTTERS: None}
    assert found(keeper, "grant", "--where", "country=no") == {HOTELS: nib}
    assert found(keeper, "grant", "--host", "nib.example") == {HOTELS: nib}
    assert found(keeper, "grant", "--host", "ib.example") == {}
    assert "country" in keeper("search", "grant", "--where", "land=NO", status=2).stderr
    assert "A *grant* pays" in keeper("search", "grant").stdout


def test_the_index_follows_the_ledger_and_mends_itself(keeper, tmp_path):
    index = keeper.store / "passages.sqlite"
    assert not index.exists()
    assert STUDENTS in found(keeper, "grant")
    assert index.stat().st_mode & 0o777 == 0o600
    keeper("ingest", save(tmp_path / "site/dates.html", dates(extra="<p>No grants remain."), day=3))
    expected = {"No grants remain.", HOTELS, OTTERS}
    assert set(found(keeper, "grant")) == expected
    whole = index.read_bytes()
    for damaged in (b"nonsense" * 999, whole[:20_000].ljust(len(whole), b"\xff")):
        index.write_bytes(damaged)
        assert set(found(keeper, "grant")) == expected
    index.unlink()
    index.mkdir()  # It cannot be written, not even by root.
    assert set(found(keeper, "grant")) == expected


def test_a_saved_search_joins_with_records_and_outlasts_a_rebuild(keeper, tmp_path):
    for _ in range(2):
        assert f"{BASE}search/1" in keeper("search", "grant", "--filter", "hotel", "--save").stderr
    keeper("rebuild", "--all", "--base", "https://events.example/")
    assert keeper.lines("query", JOIN) == [{"phrase": "grant", "acronym": "NIB", "text": HOTELS}]
    assert [(row["number"], row["filter"], row["passages"]) for row in keeper.lines("search", "--list")] == [
        (1, "hotel", 1)
    ]
    assert list(found(keeper, "--again", 1)) == [HOTELS]
    assert str(tmp_path) not in "".join(keeper.quads())
    keeper("search", "--unsave", 1)
    assert keeper.lines("query", JOIN) == []
    assert "no saved search 1" in keeper("search", "--again", 1, status=2).stderr


@pytest.mark.parametrize("word", ["zebrafish", "otters"])
def test_what_is_forgotten_leaves_the_index_and_the_saved_searches(keeper, tmp_path, word):
    def traces():
        files = [path.read_bytes() for path in keeper.store.rglob("*") if path.is_file()]
        return sum(word.encode() in text.lower() for text in [*files, "".join(keeper.quads()).encode()])

    keeper("search", "grant", "--save")
    keeper("search", word, "--save")
    assert traces() >= 3
    keeper("forget", *(["--person", "Zelda Zebrafish"] if word == "zebrafish" else [tmp_path / "private.eml"]))
    assert traces() == 0
    assert [row["phrase"] for row in keeper.lines("search", "--list")] == ["grant"]
    assert HOTELS in [row["text"] for row in keeper.lines("query", JOIN)]
    assert found(keeper, word) == {}


def test_the_server_shows_passages_but_nothing_private(keeper, tmp_path):
    keeper("search", "hotels", "--save")
    with serving(keeper.store) as endpoint, httpx.Client(base_url=endpoint.removesuffix("sparql"), timeout=60) as web:

        def served(**parameters):
            return {
                passage["text"]: passage["source"]
                for passage in web.get("passages", params=parameters).json()["passages"]
            }

        passages = served(q="grant")
        assert set(passages) == {STUDENTS, ZELDA, HOTELS}
        assert passages[HOTELS] == "https://www.nib.example/2027/"
        assert passages[STUDENTS].startswith(f"{BASE}source/")
        assert list(served(q="grant", country="NO")) == list(served(q="grant", host="nib.example")) == [HOTELS]
        assert "Ask [mail address]." in served(q="ask")
        assert served(q="walrus") == served(q="example") == served(q="CFP") == {}
        assert str(tmp_path) not in json.dumps(web.get("passages?q=grant").json())
        page = web.get("?q=grant").text
        assert "A <mark>grant</mark> pays for &lt;b&gt; hotels." in page
        assert "NIB 2027</a>" in page
        assert "only function words" in web.get("?q=the").text
        assert "hotels" in web.get("search/1").text
        for refused in ("q=", "q=grant&limit=51", "q=grant&mode=all", "q=grant&lang=english"):
            assert web.get(f"passages?{refused}").status_code == 400
        keeper("forget", tmp_path / "nib.html")
        assert set(served(q="grant")) == {STUDENTS, ZELDA}
