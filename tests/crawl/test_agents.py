"""The events agent and the researchers agent, each passing the other what it finds."""

import json
from datetime import date
from urllib.request import Request, urlopen

import pytest
from support.little_web import hosting
from support.quill_site import front
from support.running import serving

YEAR = date.today().year + 1
ORCID = "0000-0002-1825-0097"


def home(name, body=""):
    return f"""<title>{name}</title><h1>{name}</h1>
        <p>I am a Senior Lecturer at the University of Vellum. My research is on nibs.{body}"""


@pytest.fixture
def people(web):
    """QUILL links to its chair and to a member. Only the chair's page of service links to NIB."""
    with hosting("127.0.0.2") as people:
        committee = f"""<h2>General chair</h2><ul><li><a href="{people.address}/~ar/">Ada Reed</a>, University of Vellum
            </ul><h2>Program committee</h2><ul><li><a href="{people.address}/~bw/">Bo Wren</a>, Parchment Institute
            <li>Cy Lark, Ink Labs</ul>"""
        web.pages = {
            "/quill/": front(YEAR, body=committee, menu=""),
            "/nib/": front(YEAR, "NIB", "Nib Making", menu=""),
        }
        menu = '<nav><a href="service.html">Service</a> <a href="photos.html">Photos</a></nav>'
        people.pages = {
            "/~ar/": home("Ada Reed", f"<p>ORCID: {ORCID}{menu}"),
            "/~ar/service.html": f"""<title>Service</title><h1>Service</h1><ul>
                <li>General chair: <a href="{web.address}/quill/">QUILL {YEAR}</a>
                <li>PC member: <a href="{web.address}/nib/">NIB {YEAR}</a></ul>""",
            "/~bw/": home("Bo Wren"),
            "/": "<title>Vellum</title><p>Nothing here.",
        }
        yield people


@pytest.fixture
def crawl(web, people, run):
    """The second host is given too, or no link to a loopback address there would be followed."""
    return lambda *options: run("crawl", f"{web.address}/quill/", f"{people.address}/", *options)


def chairs(keeper):
    keeper("validate")
    return [(row["name"], row["orcid"], row["role"], row["acronym"]) for row in keeper.lines("query", "chairs")]


def test_nobodys_page_is_fetched_unasked(web, people, crawl):
    crawl()
    assert web.asked() == ["/quill/"]
    assert people.asked() == ["/"]


def test_the_agents_exchange_links_and_the_graph_joins_what_they_find(web, people, crawl, run, keeper):
    crawl("--agent", "researchers")
    assert web.asked() == ["/quill/", "/nib/"]
    assert sorted(people.asked()) == ["/", "/~ar/", "/~ar/service.html"]
    joined = [("Ada Reed", ORCID, "General chair", "QUILL")]
    assert chairs(keeper) == joined

    records = {record.get("acronym", record["type"]): record for record in keeper.lines("export")}
    assert set(records) == {"QUILL", "NIB", "Researcher"}
    researcher = records["Researcher"]
    assert {post["event"]: post["link"] for post in researcher["service"]} == {
        name: f"{web.address}/{name.lower()}/" for name in ("QUILL", "NIB")
    }
    assert "reed" not in researcher["id"]

    before = keeper.triples()
    keeper("rebuild", "--all")
    assert keeper.triples() == before
    people.pages["/~ar/"] = people.pages["/~ar/"].replace("Senior Lecturer", "Professor")
    refreshed = run("refresh", "--all", "--format", "jsonl")
    assert json.loads(refreshed.stdout)["new"] == "Professor"
    assert "recommendation" not in refreshed.stderr, "the events agent read a person's page"
    assert chairs(keeper) == joined

    with serving(keeper.store) as endpoint:
        path = researcher["id"].split("/", 3)[3]
        for page, shown in {path: ORCID, f"event/quill-{YEAR}": "Ada Reed", "": "NIB"}.items():
            with urlopen(Request(endpoint.removesuffix("sparql") + page, headers={"Accept": "text/html"})) as reply:
                assert shown in reply.read().decode()


def test_a_forgotten_chair_leaves_no_trace_and_does_not_come_back(people, crawl, run, keeper):
    crawl("--agent", "researchers")
    keeper("forget", "--person", "Ada Reed")
    for _ in range(2):
        assert chairs(keeper) == []
        assert {record["acronym"] for record in keeper.lines("export")} == {"QUILL", "NIB"}
        held = b"".join(file.read_bytes() for file in keeper.store.rglob("*") if file.is_file())
        held = (held.decode("latin-1") + "".join(keeper.quads())).lower()
        assert [trace for trace in ("ada reed", ORCID, "/~ar", "senior lecturer") if trace in held] == []
        assert "bo wren" in held
        run("refresh", "--all")
        crawl("--agent", "researchers")
