import gzip
import socket
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest

from ontoextract.errors import SourceError
from ontoextract.sources.document import MediaType
from ontoextract.sources.gather import gather
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES
from ontoextract.sources.web import fetch

GZIP = {"Content-Encoding": "gzip"}
ANSWERS = {
    "/call": (200, {"Content-Type": "text/html; charset=koi8-r", **GZIP}, gzip.compress(b"Ink")),
    "/call.md": (200, {"Content-Type": "text/plain"}, b"# Ink"),
    "/moved": (302, {"Location": "/call"}, b""),
    "/loop": (302, {"Location": "/loop"}, b""),
    "/gone": (404, {}, b"Sorry"),
    "/blank": (200, {}, b""),
    "/huge": (200, GZIP, gzip.compress(b"a" * (MAX_DOCUMENT_BYTES + 1), 1)),
    "/garbled": (200, GZIP, b"not gzip"),
    "/cut": (200, GZIP, gzip.compress(b"Ink" * 99)[:-6]),
}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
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


@pytest.fixture(scope="module")
def site():
    with pytest.MonkeyPatch.context() as patch, ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        patch.setenv("no_proxy", "127.0.0.1")
        server.closing = Event()
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.closing.set()
        server.shutdown()


def test_a_page_is_followed_and_unpacked(site):
    (document,) = gather([f"{site}/moved#top"])
    assert (document.source, document.url) == (f"{site}/moved#top", f"{site}/call")
    assert (document.content, document.media_type, document.charset) == (b"Ink", MediaType.HTML, "koi8-r")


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
        ("/blank", "empty"),
        ("/huge", "too large"),
        ("/garbled", "download failed"),
        ("/cut", "ends too soon"),
        ("x/", "not a valid URL"),
    ],
)
def test_a_failure_names_its_cause(site, path, cause):
    (failure,) = gather([site + path])
    assert cause in failure.cause


def test_a_silent_server_is_given_up(site):
    with pytest.raises(SourceError, match="timed out"):
        fetch(f"{site}/silent", timeout_seconds=0.1)


@pytest.mark.usefixtures("site")
def test_a_dead_server():
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # bound, so that it is nobody else's, but not listening
        (failure,) = gather([f"http://127.0.0.1:{ours.getsockname()[1]}/"])
    assert failure.cause.startswith("cannot connect")
