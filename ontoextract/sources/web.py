"""One URL, fetched within the limits."""

import time
import zlib
from concurrent.futures import Future
from importlib.metadata import version
from threading import Thread

import httpx

from ontoextract.common.urls import PRIVATE, look_up, may_visit, normal_address
from ontoextract.errors import SourceError
from ontoextract.sources.document import Document
from ontoextract.sources.formats import fetched_document
from ontoextract.sources.limits import (
    FETCH_TIMEOUT_SECONDS,
    MAX_DOCUMENT_BYTES,
    MAX_REDIRECTS,
    SILENCE_TIMEOUT_SECONDS,
    TOO_LARGE,
)

USER_AGENT = f"ontoextract/{version('ontoextract')}"
_HEADERS = {"User-Agent": USER_AGENT, "Accept": "text/html, */*;q=0.8", "Accept-Encoding": "gzip"}
_GZIP_OR_ZLIB = zlib.MAX_WBITS | 32


def fetch(url: str, timeout_seconds: float = FETCH_TIMEOUT_SECONDS) -> Document:
    """Raises SourceError."""
    if not normal_address(url):
        raise SourceError(url, "not a valid URL")
    outcome: Future[Document] = Future()

    def download() -> None:
        try:
            outcome.set_result(_follow(url, time.monotonic() + timeout_seconds))
        except Exception as error:
            outcome.set_exception(error)

    # httpx times each read alone, so a server that drips its headers can only be timed from outside.
    Thread(target=download, daemon=True).start()
    try:
        return outcome.result(timeout_seconds)
    except (TimeoutError, httpx.TimeoutException):
        raise SourceError(url, "timed out") from None
    except httpx.ConnectError as error:
        raise SourceError(url, f"cannot connect: {error}") from error
    except (httpx.InvalidURL, httpx.UnsupportedProtocol, ValueError) as error:
        raise SourceError(url, f"not a valid URL: {error}") from error
    except (httpx.HTTPError, zlib.error, OSError) as error:
        raise SourceError(url, f"the download failed: {error}") from error


def _follow(url: str, stop_at: float) -> Document:
    """Redirects are followed here because httpx would read their bodies without a limit."""
    with httpx.Client(headers=_HEADERS, timeout=SILENCE_TIMEOUT_SECONDS) as client:
        request = client.build_request("GET", url)
        given_hosts = [request.url.raw_host.decode()]
        for _ in range(MAX_REDIRECTS + 1):
            response = client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return _document(url, response, stop_at)
                request = response.next_request
                host = request.url.raw_host.decode()
                if request.url.scheme in ("http", "https") and not may_visit(host, look_up(host), given_hosts):
                    raise SourceError(url, f"it redirects to {PRIVATE}")
            finally:
                response.close()
    raise SourceError(url, f"more than {MAX_REDIRECTS} redirects")


def _document(url: str, response: httpx.Response, stop_at: float) -> Document:
    if not response.is_success:
        raise SourceError(url, http_failure(response.status_code))
    final = str(response.url.copy_with(userinfo=b"", fragment=None))
    return fetched_document(url, final, _body(url, response, stop_at), response.headers.get("content-type", ""))


def http_failure(status: int) -> str:
    return f"HTTP {status} {httpx.codes.get_reason_phrase(status)}".strip()


def _body(url: str, response: httpx.Response, stop_at: float) -> bytes:
    compressed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(_GZIP_OR_ZLIB)
    body = bytearray()
    for chunk in response.iter_raw():
        body += inflater.decompress(chunk, MAX_DOCUMENT_BYTES + 1 - len(body)) if compressed else chunk
        if max(len(body), response.num_bytes_downloaded) > MAX_DOCUMENT_BYTES:
            raise SourceError(url, TOO_LARGE)
        if time.monotonic() > stop_at:
            raise TimeoutError
    if compressed and body and not inflater.eof:
        raise SourceError(url, "the download failed: it ends too soon")
    return bytes(body)
