import json
import select
import socket

import pytest
from support.little_web import hosting, redirect
from support.running import ontoextract

from ontoextract import extract, open_store
from ontoextract.errors import SourceError, UsageError
from ontoextract.sources.browser.chromium import PROGRAM_VARIABLE, find_chromium
from ontoextract.sources.rendering_scope import RenderingScope
from ontoextract.sources.web_reader import WebReader
from ontoextract.store.reader import open_ledger

CALL = """<h1>RUSH 2097</h1><h2>5th International Conference on Rush Hour Sensing</h2><p>October 4-6, 2097, Porto</p>
    <p>We invite original papers on radio networks in woodland.</p><h2>Important Dates</h2><div id=dates></div>"""
FILL = "fetch('/due').then(r => r.text()).then(day => dates.innerHTML = 'Paper submission deadline: ' + day);"


@pytest.fixture
def browser():
    try:
        find_chromium()
    except UsageError as error:
        pytest.skip(str(error))


def script(code):
    return 200, {"Content-Type": "text/javascript"}, code.encode()


def scripted_site():
    return {
        "/rush/": f"{CALL}<script src=dates.js></script>",
        "/rush/dates.js": redirect("/dates.js"),
        "/dates.js": script(FILL),
        "/due": "5 March 2097",
        "/sedge/": "<title>SEDGE 2097</title><div id=root></div><script src=/app.js></script>",
        "/app.js": script(f"root.innerHTML = `{CALL.replace('RUSH', 'SEDGE').replace('Rush', 'Sedge')}`; {FILL}"),
    }


def deadlines(store):
    return {record["acronym"]: record.get("submissionDeadline") for record in store.records()}


def needs(store):
    with open_ledger(store.folder) as ledger:
        return sorted(source.need for source in ledger.sources.needing_script())


def test_pages_are_named_then_rendered_and_stay_rendered(web, browser, tmp_path, monkeypatch):
    web.pages, store = scripted_site(), open_store(tmp_path, create=True)
    urls = [f"{web.address}/rush/", f"{web.address}/sedge/"]
    report = store.crawl(*urls, delay=0)
    assert (report.needs_javascript, needs(store)) == (urls, ["dates", "page"])
    assert all("--render" in note for note in report.notes)

    assert store.crawl(*urls, delay=0, render_sites=urls[1]).needs_javascript == []
    assert (deadlines(store), needs(store)) == ({"RUSH": None, "SEDGE": "2097-03-05"}, ["dates"])

    web.pages["/due"] = "19 March 2097"
    store.refresh(delay=0)
    expected = {"RUSH": "2097-03-19", "SEDGE": "2097-03-19"}
    assert (deadlines(store), needs(store)) == (expected, [])

    monkeypatch.setenv(PROGRAM_VARIABLE, "no-such-browser")
    assert store.refresh(delay=0).outcomes == {"failed": 2}
    assert [(page.outcome, bool(page.needs_javascript)) for page in store.ingest(*urls)] == [("passed over", True)] * 2
    store.rebuild(all=True)
    assert deadlines(store) == expected


def test_the_browser_reaches_nothing_but_through_the_guard(web, browser, run, keeper):
    with hosting("127.0.0.2") as forbidden, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.2", 0))
        away, connections = forbidden.address, []
        forbidden.server.verify_request = lambda *_: connections.append(1)
        attempts = f"""fetch('{away}/fetch').catch(() => 0); fetch('/away').catch(() => 0);
            fetch('/private/data').catch(() => 0); fetch('/post', {{method: 'POST'}}).catch(() => 0);
            new WebSocket('{away.replace("http", "ws")}/'); new WebSocket('{web.address.replace("http", "ws")}/socket');
            new EventSource('{away}/events');"""
        web.pages = scripted_site() | {
            "/robots.txt": (200, {}, b"User-agent: *\nDisallow: /private/"),
            "/away": redirect(f"{away}/redirected"),
            "/worker.js": script(f"{attempts} fetch('/from-worker');"),
            "/": f"""{CALL}<link rel=preconnect href={away}><link rel=prefetch href={away}/prefetch>
                <link rel=stylesheet href={away}/a.css><img src={away}/a.png><iframe src={away}/frame></iframe>
                <script src={away}/a.js></script><script>{attempts}
                new Worker('/worker.js'); new SharedWorker('/worker.js'); open('{away}/window');
                navigator.sendBeacon('{away}/beacon'); navigator.serviceWorker.register('/worker.js');
                const peer = new RTCPeerConnection({{iceServers: [{{urls: 'stun:127.0.0.2:{udp.getsockname()[1]}'}}]}});
                peer.createDataChannel(''); peer.setLocalDescription(); {FILL}</script>""",
        }
        run("crawl", web.address, "--render")
        assert (connections, select.select([udp], [], [], 0)[0]) == ([], [])
    assert deadlines(open_store(keeper.store)) == {"RUSH": "2097-03-05"}
    assert {"/away", "/from-worker"} <= set(web.asked())
    assert not {"/private/data", "/socket", "/post"} & set(web.asked())
    assert all(request.headers["Connection"] == "close" for request in web.requests)


def test_extract_follows_a_script_that_redirects_and_cuts_off_a_clock(web, browser):
    clock = "<p id=clock></p><script>setInterval(() => clock.textContent = Math.random(), 50)</script>"
    web.pages = scripted_site() | {"/": "<script>location = '/rush/'</script>"}
    web.pages["/rush/"] += clock
    page = json.loads(ontoextract("extract", web.address, "--render", "--format", "jsonl").stdout)
    assert (page["records"][0]["submissionDeadline"], page["problems"]) == ("2097-03-05", [])


def test_a_page_that_hangs_or_lacks_its_data_fails_alone(web, browser):
    web.pages = scripted_site() | {"/": "<script>while (true);</script>", "/due": (503, {"Retry-After": 999}, b"")}
    reader = WebReader(RenderingScope(everything=True), timeout_seconds=4)
    try:
        with pytest.raises(SourceError, match="timed out in the browser"):
            reader.read(web.address)
        with pytest.raises(SourceError, match="cannot be had: HTTP 503"):
            reader.read(f"{web.address}/rush/")
    finally:
        reader.close()


def test_a_missing_browser_is_named_before_anything_is_fetched(web, monkeypatch):
    monkeypatch.setenv(PROGRAM_VARIABLE, "no-such-browser")
    with pytest.raises(UsageError, match="no-such-browser, which is not a program"):
        extract(web.address, render=True)
    assert web.requests == []
