import json
import re
from urllib.parse import urljoin

import httpx
import pytest
import rdflib
from icalendar import Calendar
from parsel import Selector
from rdflib.compare import isomorphic
from support.quill_site import Keeper, front, mail, save, save_site
from support.running import serving

BASE = "https://events.example/graph/"
FORMATS = {
    "ttl": "text/turtle",
    "jsonld": "application/ld+json",
    "nt": "application/n-triples",
    "rdf": "application/rdf+xml",
}


def graph(response):
    return rdflib.Graph().parse(
        data=response.raise_for_status().text, format=response.headers["content-type"].split(";")[0]
    )


def test_every_iri_that_is_published_resolves(client, published):
    paths = set(re.findall(rf"<{BASE}([^>#]*)", "".join(published.quads())))
    assert {path.split("/")[0] for path in paths} >= {"event", "source", "person", "topic", "place", "series"}
    for path in paths:
        assert (rdflib.URIRef(BASE + path), None, None) in graph(client.get(path, headers={"Accept": "text/turtle"}))
        assert client.get(path).raise_for_status().headers["content-type"].startswith("text/html")


@pytest.mark.parametrize(("extension", "media_type"), FORMATS.items())
def test_accept_and_extension_give_the_same_graph(client, quill, extension, media_type):
    response = client.get(quill, headers={"Accept": f"text/html;q=0.5, {media_type}"})
    assert response.headers["content-type"].startswith(media_type)
    assert "Accept" in response.headers["vary"]
    assert isomorphic(graph(response), graph(client.get(f"{quill}.{extension}")))
    assert isomorphic(graph(response), graph(client.get(f"{quill}.ttl")))


def test_a_resource_has_its_inverse_links(client, quill):
    assert (rdflib.URIRef(BASE + quill), None, rdflib.URIRef(f"{BASE}place/porto-pt")) in graph(
        client.get("place/porto-pt.nt")
    )
    assert f'href="../{quill}"' in client.get("place/porto-pt").text


@pytest.mark.parametrize(
    "path", ["series/quill.ttl", "series/quill.jsonld", "deadlines.ics", "dump.nq", "assets/style.css"]
)
def test_an_etag_saves_the_second_download(client, path):
    tag = client.get(path).headers["etag"]
    assert client.get(path, headers={"If-None-Match": f'"other", W/{tag}'}).status_code == 304
    assert client.get(path, headers={"If-None-Match": '"other"'}).status_code == 200
    assert client.head(path).headers["etag"] == tag


@pytest.mark.parametrize(
    ("path", "status", "location"),
    [
        ("event/pen-2020", 301, "event/nib-2020"),
        ("event/pen-2020.ttl", 301, "event/nib-2020.ttl"),
        ("event/pen-2020/submission", 301, "event/nib-2020/submission"),
        ("event/nib-2020/", 301, "event/nib-2020"),
        ("topic/steel", 410, None),
        ("event/none", 404, None),
        ("event/%3Cb%3E%0d%0aSet-Cookie:%20a", 404, None),
        ("assets/%2e%2e/site.py", 404, None),
        ("?from=soon", 400, None),
    ],
)
def test_what_moved_redirects_and_the_rest_is_refused_with_a_reason(client, address, path, status, location):
    for accept in ("text/html", "text/turtle")[: 1 if "?" in path else 2]:
        response = client.get(path, headers={"Accept": accept})
        assert response.status_code == status
        assert not location or urljoin(address + path, response.headers["location"]) == address + location


def test_a_type_that_is_not_offered_is_refused(client, quill):
    assert client.get(quill, headers={"Accept": "image/png"}).status_code == 406


def test_it_works_under_the_bases_path_and_links_stay_there(client, address, quill):
    assert client.get("graph/sparql", params={"query": "ASK {}"}).json()["boolean"]
    for path in ("graph/", f"graph/{quill}", "graph/about", "graph/query?example=events"):
        links = Selector(client.get(path).text).xpath("//@href | //@src").getall()
        own = {urljoin(address + path, link).partition("#")[0] for link in links if not re.match("http|webcal", link)}
        assert len(own) > 5
        for link in own:
            assert link.startswith(f"{address}graph/")
            assert client.get(link).status_code == 200, link


def test_the_dataset_is_described_and_its_dumps_are_whole(client, published):
    described, dataset = graph(client.get(".well-known/void")), rdflib.URIRef(f"{BASE}#dataset")
    assert str(described.value(dataset, rdflib.DCTERMS.title)) == "Ink <deadlines>"
    assert str(described.value(dataset, rdflib.DCTERMS.license)) == "https://licence.example/by"
    assert set(described.objects(dataset, rdflib.VOID.dataDump)) == set(
        described.objects(None, rdflib.DCAT.downloadURL)
    )
    assert described.value(dataset, rdflib.VOID.triples).toPython() == len(published.triples())
    assert set(client.get("dump.nt").text.splitlines()) == published.triples() | set(
        client.get("about.nt").text.splitlines()
    )
    assert len(graph(client.get("dump.ttl"))) == len(published.triples()) + len(described)
    quads = client.get("dump.nq").text.splitlines()
    assert {quad for quad in quads if not quad.endswith(f"<{BASE}.well-known/void> .")} == published.quads()


@pytest.mark.parametrize("setting", ["colour=red", "license=MIT", "title"])
def test_a_bad_setting_changes_nothing(published, setting):
    published("settings", "publisher=Nobody", setting, status=2)
    assert "publisher=The Ink Society" in published("settings").stdout


def test_an_event_page_has_markup_and_its_text_stays_text(client, published, quill):
    html = client.get(quill).text
    markup = json.loads(Selector(html).css("script[type='application/ld+json']::text").get())
    assert (markup["@id"], markup["location"]["address"]["addressCountry"]) == (BASE + quill, "PT")
    assert "Ink </script><img src=x onerror=alert(1)> flow" in markup["keywords"]
    assert "<img" not in html
    assert "Ask [mail address]" in html
    assert str(published.store.parent) not in html


def test_the_calendar_and_the_feed_take_the_filters(client, quill):
    def summaries(**filters):
        return {
            str(entry["summary"]).split()[0]
            for entry in Calendar.from_ical(client.get("deadlines.ics", params=filters).text).events
        }

    assert summaries() == {"QUILL", "NIB"}
    assert summaries(open=1) == summaries(country="PT") == summaries(event=quill) == {"QUILL"}
    assert "QUILL" in client.get("changes.atom").text
    assert "QUILL" not in client.get("changes.atom?country=NO").text


def test_saved_pages_show_only_on_request_and_new_data_without_a_restart(client, quill, tmp_path):
    source = re.search(r"source/\w+", client.get(quill).text)[0]
    assert client.get(f"{source}/text").status_code == 404
    keeper = Keeper(tmp_path / ".store")
    keeper("ingest", save(tmp_path / "a.eml", mail(2, "1 March")))
    with (
        serving(keeper.store, "--show-saved-pages") as endpoint,
        httpx.Client(base_url=endpoint[:-6], timeout=60) as own,
    ):
        link = Selector(own.get("event/quill-2027").text).xpath("//a[.='whole page']/@href").get()
        whole = own.get(link.removeprefix("../")).text
        assert Selector(whole).css("mark::text").get() == "14-17 June 2027, Porto, Portugal"
        assert "chair@" not in whole
        keeper("ingest", save(tmp_path / "b.html", front(2028)))
        assert "QUILL 2028" in own.get("").text
        keeper("correct", "remove", "quill-2027", "submissionDeadline")
        assert own.get("event/quill-2027/submission").status_code == 303


def test_a_deadline_that_the_merge_moves_to_another_track_leads_to_its_event(tmp_path):
    keeper = Keeper(tmp_path / ".store")
    menu = '<nav><a href="index.html">Home</a> <a href="posters.html">More</a></nav>'
    posters = front(menu=menu, body="<p>Submission deadline: 26 April 2027").replace("for Papers", "for Posters")
    keeper("ingest", save(tmp_path / "site" / "posters.html", posters.replace("for papers", "for posters")))
    with serving(keeper.store) as endpoint, httpx.Client(base_url=endpoint[:-6], timeout=60) as own:
        assert own.get("event/quill-2027/submission").status_code == 200
        keeper("ingest", save(tmp_path / "site" / "index.html", front(menu=menu)))
        assert own.get("event/quill-2027/submission-posters").status_code == 200
        moved = own.get("event/quill-2027/submission")
        assert (moved.status_code, moved.next_request.url.path) == (303, "/event/quill-2027")


def test_the_static_site_has_no_dead_link_and_is_replaced_cleanly(tmp_path):
    keeper, out = Keeper(tmp_path / ".store"), tmp_path / "out"
    keeper("ingest", save_site(tmp_path / "site"), save(tmp_path / "pen.eml", mail(2, "1 March", "PEN", "Pens")))
    keeper("export", "--site", out)
    save(out / "CNAME", "events.example")
    keeper("correct", "merge", "quill-2027", "pen-2027")
    keeper("forget", "--person", "Ada Reed")
    keeper("export", "--site", out)
    for file in out.rglob("*.html"):
        for link in Selector(file.read_text()).xpath("//@href | //@src").re(r"^(\.[^#?]*)"):
            assert (file.parent / link / ("index.html" if link.endswith("/") else "")).is_file(), (file, link)
    assert "refresh" in (out / "event/pen-2027/index.html").read_text()
    assert len(Calendar.from_ical((out / "deadlines.ics").read_bytes()).events) > 1
    assert not any(b"Ada Reed" in file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert (out / "CNAME").exists()
    assert "other files" in keeper("export", "--site", tmp_path / "site", status=2).stderr
