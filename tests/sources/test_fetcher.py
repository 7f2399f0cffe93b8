import asyncio
import gzip
import os
import socket
from contextlib import aclosing, contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from socketserver import StreamRequestHandler, ThreadingTCPServer
from threading import Event, Thread

import pytest
from support.little_web import hosting, redirect, self_signed

from ontoextract.errors import SourceError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, MediaType
from ontoextract.sources.fetcher import Fetcher, FetchError, is_public, may_visit
from ontoextract.sources.source_reader import read_sources
from ontoextract.sources.web_reader import fetch

GZIP = {"Content-Encoding": "gzip"}
ANSWERS = {
    "/call": (200, {"Content-Type": "text/html; charset=koi8-r", **GZIP}, gzip.compress(b"Ink")),
    "/call.md": (200, {"Content-Type": "text/plain"}, b"# Ink"),
    "/moved": (302, {"Location": "/call"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/mail": (302, {"Location": "mailto:ana@quill.example"}, b""),
    "/nowhere": (302, {"Location": "http://a:b/"}, b""),
    "/bracket": (302, {"Location": "http://[oops/"}, b""),
    "/members": (200, GZIP, gzip.compress(b"Ink ") + gzip.compress(b"flow")),
    "/gone": (404, {}, b"Sorry"),
    "/blank": (200, {}, b""),
    "/huge": (200, GZIP, gzip.compress(b"a" * (MAX_DOCUMENT_BYTES + 1), 1)),
    "/garbled": (200, GZIP, b"not gzip"),
    "/cut": (200, GZIP, gzip.compress(b"Ink" * 99)[:-6]),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/dripping":
            with suppress(OSError):
                self.wfile.write(b"HTTP/1.1 200 OK\r\nX: ")
                while not self.server.closing.wait(0.01):
                    self.wfile.write(b"x")
            return
        if self.path == "/silent":
            self.server.closing.wait()
            return
        status, headers, body = ANSWERS.get(self.path, (200, {}, self.headers["User-Agent"].encode()))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def no_proxies(monkeypatch):
    for name in list(os.environ):
        if name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)


@pytest.fixture
def dns(monkeypatch):
    """Made-up names, each with its answers for one look-up after another. No real name server is asked."""
    answers = {}

    def getaddrinfo(host, port, *_, **__):
        host = host.decode() if isinstance(host, bytes) else host
        if not answers.get(host):
            raise socket.gaierror(socket.EAI_NONAME, "unknown")
        return [(socket.AF_INET, socket.SOCK_STREAM, 6, "", (ip, port or 0)) for ip in answers[host].pop(0)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return answers


@pytest.fixture(scope="module")
def site():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.closing = Event()
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


def test_a_page_is_followed_and_unpacked(site):
    (document,) = read_sources([f"{site}/moved#top"])
    assert (document.source, document.url) == (f"{site}/moved#top", f"{site}/call")
    assert (document.content, document.media_type, document.charset) == (b"Ink", MediaType.HTML, "koi8-r")


def test_every_member_of_a_gzipped_body_is_read(site):
    assert fetch(f"{site}/members").content == b"Ink flow"


@pytest.mark.parametrize(("encoding", "path"), [("utf-8", "/%C3%A9"), ("latin-1", "/%E9")])
def test_a_location_keeps_its_bytes_whatever_the_other_headers_hold(encoding, path):
    with hosting() as host:
        headers = {"Location": "/é".encode(encoding).decode("latin-1"), "X-Author": "Zoë"}
        host.pages = {"/": (302, headers, b""), path: "<p>Ink"}
        assert fetch(host.address).url == host.address + path


def test_a_password_stays_out_of_the_public_address(site):
    assert fetch(site.replace("//", "//ana:secret@") + "/call").url == f"{site}/call"


def test_a_name_refines_plain_text(site):
    assert fetch(f"{site}/call.md").media_type is MediaType.MARKDOWN


def test_the_user_agent_is_our_own_name(site):
    assert fetch(f"{site}/agent").content.startswith(b"ontoextract/")


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/gone", "HTTP 404 Not Found"),
        ("/loop", "redirects"),
        ("/mail", "not an http(s) URL"),
        ("/nowhere", "not an http(s) URL"),
        ("/bracket", "not an http(s) URL"),
        ("/blank", "empty"),
        ("/huge", "too large"),
        ("/garbled", "download failed"),
        ("/cut", "ends too soon"),
        ("x/", "not a valid URL"),
    ],
)
def test_a_failure_names_its_cause(site, path, cause):
    (failure,) = read_sources([site + path])
    assert cause in failure.cause


@pytest.mark.parametrize("path", ["/silent", "/dripping"])
def test_a_slow_server_is_given_up(site, path):
    with pytest.raises(SourceError, match="timed out"):
        fetch(site + path, timeout_seconds=0.1)


def test_a_dead_server():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound, so that it is nobody else's, but not listening
        (failure,) = read_sources([f"http://127.0.0.1:{ours.getsockname()[1]}/"])
    assert failure.cause.startswith("cannot connect")


def test_a_fetch_works_inside_a_running_event_loop(site):
    async def notebook_cell():
        return fetch(f"{site}/call")

    assert asyncio.run(notebook_cell()).content == b"Ink"


def test_credentials_and_cookies_follow_a_redirect_within_the_host():
    with hosting() as host:
        host.pages = {"/": (302, {"Location": f"{host.address}/in", "Set-Cookie": "seen=1"}, b""), "/in": "<p>Ink"}
        fetch(host.address)
        assert host.requests[-1].headers["Cookie"] == "seen=1"
        fetch(host.address.replace("//", "//ana:secret@"))
        assert host.requests[-1].headers["Authorization"] == "Basic YW5hOnNlY3JldA=="


def test_the_connection_goes_to_the_address_that_was_checked(dns):
    with hosting() as host:
        host.pages = {"/": "<p>Ink"}
        dns["quill.example"] = [["127.0.0.1"]]  # A second look-up would fail.
        url = host.address.replace("127.0.0.1", "quill.example") + "/"
        assert fetch(url).url == url
    assert host.requests[0].headers["Host"] == url.split("/")[2]


def test_the_next_address_is_tried_if_one_refuses(dns):
    with hosting() as host, socket.socket() as closed:
        closed.bind(("127.0.0.2", int(host.address.rpartition(":")[2])))
        host.pages = {"/": "<p>Ink"}
        dns["quill.example"] = [["127.0.0.2", "127.0.0.1"]]
        assert fetch(host.address.replace("127.0.0.1", "quill.example")).content == b"<p>Ink"


def test_a_redirect_to_a_name_with_a_private_address_is_refused(dns):
    with hosting() as host:
        host.pages = {"/": redirect(host.address.replace("127.0.0.1", "inner.example") + "/secret")}
        dns |= {"quill.example": [["127.0.0.1"]], "inner.example": [["127.0.0.1"]]}
        with pytest.raises(SourceError, match="it redirects to a private address"):
            fetch(host.address.replace("127.0.0.1", "quill.example"))
    assert host.asked() == ["/"]


@pytest.mark.usefixtures("dns")
def test_an_unknown_name():
    with pytest.raises(SourceError, match="no such host"):
        fetch("http://quill.example/")


def test_a_certificate_must_name_the_host_even_if_another_on_its_address_was_just_fetched(dns, tmp_path, monkeypatch):
    async def get_both(address):
        async with aclosing(Fetcher(dns.keys(), timeout_seconds=30)) as fetcher:
            assert (await fetcher.get(address.replace("127.0.0.1", "quill.example"))).body == b"<p>Ink"
            with pytest.raises(FetchError, match="certificate"):
                await fetcher.get(address.replace("127.0.0.1", "other.example"))

    monkeypatch.setattr(BaseHTTPRequestHandler, "protocol_version", "HTTP/1.1")  # keeps connections open
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "own.pem"))
    dns |= {"quill.example": [["127.0.0.1"]], "other.example": [["127.0.0.1"]]}
    with hosting(tls=self_signed(tmp_path / "own.pem", "quill.example")) as host:
        host.pages = {"/": "<p>Ink"}
        asyncio.run(get_both(host.address.replace("http", "https")))
    assert host.asked() == ["/"]


@pytest.mark.usefixtures("dns")
@pytest.mark.parametrize("variable", ["http_proxy", "ALL_PROXY"])
def test_a_proxy_is_used_unless_the_host_is_exempt(variable, monkeypatch):
    with hosting() as proxy:
        proxy.pages = {"http://quill.example/": "<p>Ink"}
        monkeypatch.setenv(variable, proxy.address)
        assert fetch("http://quill.example/").content == b"<p>Ink"
        monkeypatch.setenv("NO_PROXY", "a.example, quill.example")
        with pytest.raises(SourceError, match="no such host"):
            fetch("http://quill.example/")


class SocksHandler(StreamRequestHandler):
    """Speaks SOCKS5 (RFC 1928), and then answers the request itself, with the name that it was to connect to."""

    def handle(self):
        self.rfile.read(self.rfile.read(2)[1])
        self.wfile.write(self.server.greeting)
        if command := self.rfile.read(5):
            name = self.rfile.read(command[4] + 2)[:-2]
            self.wfile.write(b"\5\0\0\1" + bytes(6))
            while self.rfile.readline().strip():
                pass
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" + name)


@contextmanager
def socks_proxy(greeting=b"\5\0"):
    with ThreadingTCPServer(("127.0.0.1", 0), SocksHandler) as server:
        server.greeting, server.daemon_threads = greeting, True
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield "{}:{}".format(*server.server_address)
        server.shutdown()


@pytest.mark.usefixtures("dns")
@pytest.mark.parametrize("scheme", ["socks5", "socks5h", "socks"])
def test_a_socks_proxy_is_used(scheme, monkeypatch):
    with socks_proxy() as address:
        monkeypatch.setenv("ALL_PROXY", f"{scheme}://{address}")
        assert fetch("http://quill.example/").content == b"quill.example"


@pytest.mark.slow
@pytest.mark.usefixtures("dns")
@pytest.mark.parametrize("greeting", [b"\5\xff", b"HTTP/1.0 400 Bad Request\r\n"])
def test_a_socks_proxy_that_fails_is_named_as_the_cause(greeting, monkeypatch):
    with socks_proxy(greeting) as address:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{address}")
        with pytest.raises(SourceError, match="the proxy set in the environment failed"):
            fetch("http://quill.example/")


def test_a_proxy_of_an_unknown_kind_is_named_as_the_cause(site, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", site.replace("http", "gopher"))
    with pytest.raises(SourceError, match="the proxy set in the environment"):
        fetch(f"{site}/call")


@pytest.mark.parametrize(
    "ip",
    ["127.0.0.2", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1",
     "fe80::1", "fd00::1", "::ffff:10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::"],
)  # fmt: skip
def test_the_guard_as_a_pure_function(ip):
    assert not is_public(ip)
    assert not may_visit("a.example", ["1.2.3.4", ip], ["b.example"])
    assert may_visit("a.example", [ip], ["a.example"])
    assert may_visit("a.example", ["1.2.3.4", "64:ff9b::102:304"], [])
