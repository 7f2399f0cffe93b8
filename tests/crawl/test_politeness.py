import gzip
import threading
from itertools import pairwise
from pathlib import Path

import pytest
from support.little_web import hosting, listing, redirect, self_signed
from support.quill_site import front
from support.running import ontoextract


def test_robots_txt_is_obeyed_with_its_delay(web, run):
    rules = b"User-agent: *\nDisallow: /\n\n"
    rules += b"User-agent: OntoExtract\nDisallow: /private\nAllow: /private/cfp$\nCrawl-delay: 0.4"
    web.pages = {"/robots.txt": redirect("/rules"), "/rules": (200, {}, rules), "/moved": redirect("/private/b")}
    web.pages["/"] = listing("/private/a", "/private/cfp", "/moved")
    assert "2 not read: robots.txt forbids it" in run("crawl", web.address).stderr
    assert sorted(web.asked()) == ["/", "/moved", "/private/cfp", "/rules"]
    assert all(later.time - earlier.time >= 0.4 for earlier, later in pairwise(web.requests[1:]))
    assert all(request.headers["User-Agent"].startswith("ontoextract/") for request in web.requests)


def test_a_robots_txt_that_cannot_be_had_forbids_all_until_the_next_run(web, run):
    web.pages = {"/robots.txt": (500, {}, b""), "/": front(menu="")}
    assert "robots.txt answers HTTP 500" in run("crawl", web.address, status=2).stderr
    assert web.asked() == []
    del web.pages["/robots.txt"]
    run("crawl", web.address)
    assert web.asked() == ["/"]


def test_a_broken_connection_on_robots_txt_only_puts_the_pages_off(web, run, keeper):
    with hosting() as other:
        other.pages = {"/robots.txt": lambda _: None, "/quill": front(menu="")}
        web.pages = {"/": listing(f"{other.address}/quill")}
        assert "without robots.txt nothing is allowed" in run("crawl", web.address).stderr
        assert sorted(row["state"] for row in keeper.lines("addresses")) == ["held", "list"]
        del other.pages["/robots.txt"]
        run("refresh")
    assert "quill-2027" in keeper.events()


def test_an_invalid_address_costs_only_itself(web, run, keeper):
    bad = "http://[oops/"
    items = "".join(f"<item><link>{link}</link></item>" for link in (bad, "/moved", "/meta", "/list"))
    web.pages = {
        "/robots.txt": redirect(bad),
        "/": (200, {}, f"<rss><channel>{items}</channel></rss>".encode()),
        "/moved": redirect(bad),
        "/meta": f'<meta http-equiv="refresh" content="0; url={bad}">{front(menu="")}',
        "/list": listing(bad, "/last"),
        "/last": "<p>Nothing",
    }
    assert "1 not read: it redirects to something" in run("crawl", web.address).stderr
    assert ("/last" in web.asked(), list(keeper.events())) == (True, ["quill-2027"])


def test_each_kind_of_trouble_costs_only_its_page(web, run, keeper):
    released = threading.Event()
    polish = ('<meta charset="iso-8859-2">' + front(menu="").replace("Feather care", "Łódź żółta")).encode("iso-8859-2")
    web.pages = {
        "/busy": lambda _: (429, {"Retry-After": "1"}, b"") if len(web.times("/busy")) == 1 else "<p>Nothing",
        "/broken": (500, {}, b""),
        "/stalled": lambda _: released.wait(30) and "<p>Late",
        "/loop": redirect("/loop2"),
        "/loop2": redirect("/loop"),
        "/file": redirect("file:///no/such/file"),
        "/giant": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 30_000_000)),
        "/binary": (200, {}, bytes(range(32)) * 9),
        "/polish": (200, {"Content-Type": "text/html; charset=iso-8859-2"}, polish),
    }
    web.pages["/"] = listing("/gone", *(path for path in web.pages if path != "/loop2"))
    said = run("crawl", web.address, "--timeout", 1).stderr
    released.set()
    for cause in (
        "HTTP 404",
        "HTTP 500",
        "timed out",
        "a loop of redirects",
        "it redirects to something",
        "too large",
        "binary",
    ):
        assert f"1 not read: {cause}" in said
    assert "Łódź żółta" in keeper.events()["quill-2027"]["topics"]
    assert [len(web.times(path)) for path in ("/gone", "/broken", "/stalled", "/loop", "/busy")] == [1, 3, 3, 1, 2]
    assert web.times("/busy")[1] - web.times("/busy")[0] >= 1


@pytest.mark.parametrize("until", ["Fri, 01 Jan 2100 00:00:00 GMT", "Fri Jan  1 00:00:00 2100"])
def test_a_host_that_asks_for_a_long_pause_is_left_for_the_next_run(web, run, until):
    web.pages = {"/": listing("/a", "/b"), "/a": (503, {"Retry-After": until}, b"")}
    assert "2 not read: the host asks to be left alone" in run("crawl", web.address).stderr
    assert web.asked() == ["/", "/a"]
    del web.pages["/a"]
    run("crawl", web.address)
    assert web.asked()[2:] == ["/a", "/b"]


def test_a_private_host_is_reached_only_if_the_user_gave_it(web, run, keeper):
    with hosting("127.0.0.2") as other:
        web.pages = {"/": listing(f"{other.address}/a", "/away"), "/away": redirect(f"{other.address}/b")}
        assert "2 not read: a private address" in run("crawl", web.address).stderr
        for command in (["extract"], ["ingest", "--store", keeper.store]):
            assert "a private address" in ontoextract(*command, f"{web.address}/away").stderr
        assert other.requests == []
        other.pages = {"/c": front(menu="")}
        web.pages["/again"] = listing(f"{other.address}/c")
        run("crawl", f"{web.address}/again", "--host", "127.0.0.2")
        assert other.asked() == ["/c"]


def test_a_certificate_is_verified(run, tmp_path):
    with hosting(tls=self_signed(tmp_path / "own.pem", "quill.example")) as host:
        assert "certificate" in run("crawl", host.address.replace("http", "https"), status=2).stderr
    assert host.requests == []


def test_extract_and_crawl_fetch_alike(web, run):
    def refresh(seconds, target):
        return f'<meta http-equiv="refresh" content="{seconds}; url={target}"><p>Moved'

    def gate(request):
        if request.headers["Cookie"]:
            return refresh(0, "/busy")
        return 302, {"Location": "/", "Set-Cookie": "seen=1"}, b""

    def busy(_):
        return (503, {}, b"") if len(web.times("/busy")) == 1 else redirect("/é".encode().decode("latin-1"))

    web.pages = {"/": gate, "/busy": busy, "/%C3%A9": refresh(60, "/later"), "/other": "<p>Nothing"}
    expected = ["/", "/", "/busy", "/busy", "/%C3%A9", "/other"]
    assert ontoextract("extract", web.address, f"{web.address}/other").returncode == 0
    assert (web.asked(), web.requests[-1].headers["Cookie"]) == (expected, None)
    web.requests.clear()
    run("crawl", web.address, f"{web.address}/other")
    assert (web.asked(), web.requests[-1].headers["Cookie"]) == (expected, None)


@pytest.mark.skipif(not Path("/proc/net/tcp").exists(), reason="it needs Linux's /proc")
def test_the_crawler_opens_no_port(web, run, keeper):
    held, listening = set(), set()

    def look(_):
        for process in Path("/proc/self/task").glob("*/children"):
            for child in process.read_text().split():
                if str(keeper.store) in Path(f"/proc/{child}/cmdline").read_text():
                    held.update(str(descriptor.readlink()) for descriptor in Path(f"/proc/{child}/fd").iterdir())
        rows = (line.split() for table in Path("/proc/net").glob("tcp*") for line in table.read_text().splitlines())
        listening.update(f"socket:[{row[9]}]" for row in rows if row[3] == "0A")
        return "<p>Nothing"

    web.pages = {"/": look}
    run("crawl", web.address)
    assert any(name.startswith("socket:") for name in held)
    assert listening
    assert held.isdisjoint(listening)
