"""Which links are followed, and in what order."""

import gzip
import json
import signal
import subprocess
import threading
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import pytest
from support.little_web import listing, redirect
from support.quill_site import Keeper, committee, dates, front, save, save_site
from support.running import COMMAND

from ontoextract.crawl.scope import UrlFilters

JUNK = (
    "<title>Shoes on sale</title><h1>Buy now</h1><p>Add to cart. Free shipping. "
    + '<a href="/trap">Conference 2027</a>'
)


def event(number):
    return front(acronym=f"Q{'ABCDEFGHIJ'[number]}", subject="ABCDEFGHIJ"[number] * 6, menu="")


def states(keeper):
    return {urlsplit(row["url"]).path: row["state"] for row in keeper.lines("addresses")}


def test_a_list_leads_to_a_site_and_that_to_its_details_only(web, run, keeper, tmp_path):
    others = '<a href="sponsors.html">Sponsors</a> <a href="/other/dates.html">Dates</a> <a href="a.png">Call</a>'
    web.pages = {
        "/": listing("/quill", "/quill/#top", "/shop", "/gone", ("/privacy", "Privacy"), "mailto:a@b.example"),
        "/quill": redirect("/quill/"),
        "/quill/": front(body=f"<p>{others}").replace("index.html", "./"),
        "/quill/dates.html": dates().replace("index.html", "./"),
        "/quill/committee.html": committee().replace("index.html", "./"),
        "/shop": JUNK,
    }
    said = run("crawl", web.address).stderr
    assert sorted(web.asked()) == sorted([*web.pages, "/gone"])
    assert "2 auxiliary" in said
    assert "1 not read: HTTP 404 Not Found" in said
    assert states(keeper).items() >= {"/": "list", "/shop": "junk", "/gone": "failed", "/quill": "moved"}.items()
    saved = Keeper(tmp_path / ".saved")
    saved("ingest", save_site(tmp_path / "site"))
    crawled = keeper.events()["quill-2027"]
    assert (crawled.pop("homePage"), bool(crawled["evidence"].pop("homePage"))) == (f"{web.address}/quill/", True)
    assert crawled == saved.event()
    assert "Nothing new" in run("crawl", web.address).stderr
    assert len(web.asked()) == len(web.pages) + 1


def test_junk_leads_nowhere_unless_the_user_says_that_it_is_a_list(web, run):
    web.pages = {"/": JUNK}
    assert "--as-list" in run("crawl", web.address).stderr
    run("crawl", web.address, "--as-list")
    assert web.asked() == ["/", "/trap"]


def test_a_starting_point_that_is_only_links_is_a_list(web, run):
    web.pages = {"/": '<title>Links</title><ul><li><a href="a">One</a><li><a href="b">Two</a><li><a href="c">Three</a>'}
    run("crawl", web.address)
    assert web.asked() == ["/", "/a", "/b", "/c"]


def test_an_endless_calendar_ends(web, run):
    web.pages = {"/": lambda request: listing((f"/?month={len(web.requests)}", "Next events"))}
    run("crawl", web.address, "--max-depth", 3)
    assert len(web.asked()) == 4
    assert "still to fetch" in run("crawl", web.address, "--max-depth", 99, "--max-pages", 2).stderr
    assert len(web.asked()) == 6
    assert "still to fetch" in run("crawl", web.address, "--max-depth", 9999, "--max-minutes", 0.005).stderr


def test_what_a_filter_holds_back_waits_for_a_wider_one(web, run):
    web.pages = {"/": listing("/a/1", "/b/1", "/a/moved"), "/a/moved": redirect("/b/2")}
    run("crawl", web.address, "--skip-path", "/b/")
    assert web.asked() == ["/", "/a/1", "/a/moved"]
    run("crawl", web.address)
    assert sorted(web.asked()[3:]) == ["/b/1", "/b/2"]


@pytest.mark.parametrize(
    ("filters", "admitted"),
    [
        (UrlFilters(hosts=("quill.example",)), True),
        (UrlFilters(hosts=("uill.example",)), False),
        (UrlFilters(hosts=("*.example",), skipped_hosts=("WWW.quill.example",)), False),
        (UrlFilters(paths=("/2027/",)), True),
        (UrlFilters(paths=("/2027/",), skipped_paths=("*.php",)), False),
    ],
)
def test_filters(filters, admitted):
    assert filters.admits("https://www.quill.example/2027/cfp.php?a=b") == admitted


def test_a_call_that_is_linked_only_by_its_acronym_is_followed(web, run, keeper):
    folder = Path(__file__).parent / "acronym_site"
    web.pages = {f"/{page.name}": page.read_text() for page in folder.iterdir()}
    run("crawl", f"{web.address}/index.html")
    assert "2027-01-15" in [event.get("submissionDeadline") for event in keeper.events().values()]


def test_a_sitemap_of_the_largest_legal_size_is_read(web, run, keeper):
    paths = [*(f"/p/{number}" for number in range(49_999)), "/call-for-papers"]
    items = "".join(f"<url><loc>{web.address}{path}</loc>{' ' * 950}</url>" for path in paths)
    web.pages = {"/": (200, {}, f"<urlset>{items}</urlset>".encode())}
    assert 50_000_000 < len(web.pages["/"][2]) <= 50 * 2**20
    run("crawl", web.address, "--max-pages", 2)
    assert len(keeper.lines("addresses")) == 50_001
    assert web.asked() == ["/", "/call-for-papers"]


def test_files_sitemaps_and_feeds_are_starting_points(web, run, keeper, tmp_path):
    def xml(text):
        return 200, {"Content-Type": "application/xml"}, text.replace("HOST", web.address).encode()

    sitemap = '<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"><url><loc>HOST/0</loc></url></urlset>'
    web.pages = {f"/{number}": event(number) for number in range(4)} | {
        "/maps": xml("<sitemapindex><sitemap><loc>HOST/map.xml.gz</loc></sitemap></sitemapindex>"),
        "/map.xml.gz": (200, {}, gzip.compress(xml(sitemap)[2])),
        "/rss": xml(
            "<rss><channel><link>HOST/no</link><item><title>A & B</title><link>HOST/1</link></item></channel></rss>"
        ),
        "/atom": xml(
            '<feed xmlns="http://www.w3.org/2005/Atom"><entry>'
            '<link rel="edit" href="no"/><link href="2"/></entry></feed>'
        ),
    }
    lines = ["\ufeff# Ours", *(web.address + path for path in ("/maps", "/rss", "/3")), "", "ftp://a.example/"]
    said = run("crawl", save(tmp_path / "urls.txt", "\r\n".join(lines)), f"{web.address}/atom", status=1).stderr
    assert "urls.txt, line 6" in said
    assert (sorted(web.asked()), len(keeper.events())) == (sorted(web.pages), 4)


def test_search_is_paged_and_what_a_list_suggests_goes_first(web, run):
    def search(request):
        asked = parse_qs(urlsplit(request.path).query)
        assert asked["format"] == ["json"]
        paths = {"1": ["/list", "/1"], "2": ["/2"]}.get(asked["pageno"][0], [])
        return 200, {}, json.dumps({"results": [{"url": web.address + path} for path in paths]}).encode()

    web.pages = {
        "/search": search,
        "/list": listing("/0"),
        "/robots.txt": (200, {}, b"User-agent: *\nDisallow: /search"),
    }
    run("crawl", "--searxng", web.address, "--keyword", "ink calls", "--max-search-pages", 9)
    assert [path for path in web.asked() if "?" not in path] == ["/list", "/0", "/1", "/2"]
    assert len(web.times("/search?q=ink+calls&format=json&pageno=3")) == 1
    assert not any("pageno=4" in path for path in web.asked())
    web.pages["/search"] = (403, {}, b"")
    assert "allow the format json" in run("crawl", "--searxng", web.address, status=2).stderr
    assert any("q=call+for+papers" in path for path in web.asked())


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {}, b'{"results": [], "unresponsive_engines": [["brave", "CAPTCHA"]]}'), "failed: brave (CAPTCHA)"),
        ((429, {"Retry-After": "0"}, b""), "turn its limiter off"),
    ],
)
def test_a_search_that_could_not_run_is_no_empty_search(web, run, reply, cause):
    web.pages = {"/search": reply}
    assert cause in run("crawl", "--searxng", web.address, "--keyword", "ink calls", status=2).stderr


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_crawl_that_is_stopped_resumes(web, run, keeper, stop):
    reached, released = threading.Event(), threading.Event()

    def stalling(_):
        reached.set()
        released.wait(30)
        return event(2)

    web.pages = {"/": listing(*(f"/{n}" for n in range(5)))} | {f"/{n}": event(n) for n in range(5)} | {"/2": stalling}
    with subprocess.Popen([*COMMAND, "crawl", web.address, "--delay", "0", "--store", keeper.store]) as crawler:
        assert reached.wait(60)
        crawler.send_signal(stop)
        assert crawler.wait(20) == (130 if stop == signal.SIGINT else -stop)
    released.set()
    run("crawl", web.address)
    assert web.asked() == ["/", "/0", "/1", "/2", "/2", "/3", "/4"]
    assert len([path for path in keeper.events() if path.startswith("q")]) == 5


def test_a_forgotten_page_is_not_fetched_again(web, run, keeper):
    web.pages = {"/": listing("/0"), "/0": event(0)}
    run("crawl", web.address)
    keeper("forget", f"{web.address}/0")
    run("crawl", f"{web.address}/0")
    assert (web.asked(), states(keeper)) == (["/", "/0"], {"/": "list"})


def test_a_third_agent_is_only_turtle(web, run, keeper, tmp_path):
    turtle = """@prefix : <https://soup.example/> . @prefix ex: <https://w3id.org/ontoextract/extraction#> .
        @prefix web: <https://w3id.org/ontoextract/web#> .
        :recipes a ex:Wrapper ; ex:extracts :Recipe ; ex:reads web:Content . :any a ex:Case ; ex:concludes web:Content .
        :soup a ex:Concept ; ex:term "soup"@en . :cook a ex:Agent .
        :soups a ex:Interest ; ex:agent :cook ; ex:onPagesOf web:Content ; ex:requires [ ex:inValue :soup ] .
        :feasts a ex:Interest ; ex:agent :cook ; ex:onPagesOf web:Content ; ex:passesTo "science" ;
            ex:requires [ ex:valueMatches "/0$" ] ."""
    save(tmp_path / "soups/ontologies/soups.ttl", turtle)
    web.pages = {
        "/": '<p><a href="/leek">Leek soup</a> <a href="/cake">Cake</a> <a href="/0">Feast</a>',
        "/0": event(0),
    }
    run("crawl", web.address, "--domain", tmp_path / "soups", "--agent", "science")
    assert (sorted(web.asked()), list(keeper.events())) == (["/", "/0", "/leek"], ["qa-2027"])


def test_the_calls_of_tracks_and_the_pages_of_hosted_events_are_followed(web, run):
    links = {"/a.html": "Workshop on Wax", "/b.html": "Posters", "/workshops/moss/": "Read on", "/c.html": "Read on"}
    body = "".join(f'<p><a href="{path}">{text}</a>' for path, text in links.items())
    web.pages = {"/": front(body=body, menu="")} | dict.fromkeys(links, JUNK)
    run("crawl", web.address)
    assert sorted(web.asked()) == ["/", "/a.html", "/b.html", "/workshops/moss/"]
