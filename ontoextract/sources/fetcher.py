"""The one HTTP client for pages. It holds the limits on a download, and guards against private addresses."""

import asyncio
import socket
import ssl
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import aclosing, contextmanager, suppress
from functools import cached_property
from http.cookiejar import CookieJar, DefaultCookiePolicy
from importlib.metadata import version
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from string import punctuation
from urllib.parse import quote, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
from socksio import SOCKSError
from w3lib.url import safe_url_string

from ontoextract.errors import OntoextractError
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, too_large
from ontoextract.sources.fetch_response import FetchResponse
from ontoextract.sources.inflater import Inflater

USER_AGENT = f"ontoextract/{version('ontoextract')}"
MAX_REDIRECTS = 10
FETCH_TIMEOUT_SECONDS = 60.0
CONNECT_TIMEOUT_SECONDS = 15.0
RETRY_PAUSES_SECONDS = (0.5, 1.0)
"""The least wait before each retry."""
PRIVATE_ADDRESS = "a private address, on a host that was not given"
TOO_MANY_REDIRECTS = f"a loop of redirects, or more than {MAX_REDIRECTS}"

_HEADERS = {
    "User-Agent": USER_AGENT,
    "Accept": "text/html, */*;q=0.8",
    "Accept-Encoding": "gzip",
    # Connections are pooled by IP address. Reused for another host there, one would skip that host's certificate check.
    "Connection": "close",
}
_NAT64 = ip_network("64:ff9b::/96")


class FetchError(OntoextractError):
    """A request failed. The message names the cause, but not the URL."""


class TransientError(FetchError):
    """A request failed, and a retry may succeed."""


class RefusedError(FetchError):
    """A request was not sent, because a rule on our side forbids it."""


class InvalidRedirectError(FetchError):
    """A response's `Location` cannot be followed."""

    def __init__(self) -> None:
        super().__init__("it redirects to something that is not an http(s) URL")


class Fetcher:
    """An asynchronous HTTP client that reaches a private address only on a host that the user gave.

    `timeout_seconds` limits a whole request, and `max_bytes` a body after decompression.
    """

    def __init__(
        self, given_hosts: Collection[str], timeout_seconds: float, max_bytes: int = MAX_DOCUMENT_BYTES
    ) -> None:
        self._timeout_seconds = timeout_seconds
        self._max_bytes = max_bytes
        self._client = httpx.AsyncClient(
            transport=_GuardedTransport(given_hosts),
            headers=_HEADERS,
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            timeout=httpx.Timeout(None, connect=CONNECT_TIMEOUT_SECONDS),
            event_hooks={"response": [_escape_location, _check_location]},
        )

    async def get(
        self, url: str, headers: Mapping[str, str] | None = None, cookies: httpx.Cookies | None = None
    ) -> FetchResponse:
        """Send one request, and follow no redirect. Raise FetchError if there is no complete response.

        `cookies` are those of one chain of redirects. The response's own are added to them.
        """
        return await self._send(self._request(url, headers), httpx.Cookies() if cookies is None else cookies)

    async def get_with_retries(self, url: str, headers: Mapping[str, str], cookies: httpx.Cookies) -> FetchResponse:
        """Do as `get` does, but retry a transient failure."""
        return await self._send_with_retries(self._request(url, headers), cookies)

    async def follow(self, url: str, cookies: httpx.Cookies) -> FetchResponse:
        """Return the response at the end of the URL's redirects. httpx would read their bodies without a limit."""
        request = self._request(url)
        for _ in range(MAX_REDIRECTS + 1):
            response = await self._send_with_retries(request, cookies)
            if response.redirect:
                request = response.redirect
            elif target := response.meta_refresh_target():
                request = self._request(target)
            else:
                return response
        raise FetchError(TOO_MANY_REDIRECTS)

    async def aclose(self) -> None:
        await self._client.aclose()

    def _request(self, url: str, headers: Mapping[str, str] | None = None) -> httpx.Request:
        with _as_fetch_error():
            return self._client.build_request("GET", url, headers=headers)

    async def _send_with_retries(self, request: httpx.Request, cookies: httpx.Cookies) -> FetchResponse:
        for pause_seconds in RETRY_PAUSES_SECONDS:
            with suppress(TransientError):
                response = await self._send(request, cookies)
                pause_seconds = max(pause_seconds, response.retry_after_seconds())
                if not response.is_transient or pause_seconds > self._timeout_seconds / len(RETRY_PAUSES_SECONDS):
                    return response
            await asyncio.sleep(pause_seconds)
        return await self._send(request, cookies)

    async def _send(self, request: httpx.Request, cookies: httpx.Cookies) -> FetchResponse:
        with _as_fetch_error():
            cookies.set_cookie_header(request)
            # httpx times each read alone, which would let a server send one byte at a time for ever.
            async with asyncio.timeout(self._timeout_seconds):
                try:
                    response = await self._client.send(request, stream=True)
                except (httpx.InvalidURL, ValueError) as error:  # The request's own URL is valid by now.
                    raise InvalidRedirectError from error
                async with aclosing(response):
                    body = await _read_body(response, self._max_bytes) if response.is_success else b""
            cookies.extract_cookies(response)
        if response.next_request and response.next_request.url.scheme not in ("http", "https"):
            raise InvalidRedirectError
        url = str(request.url.copy_with(userinfo=b"", fragment=None))
        return FetchResponse(url, response.status_code, response.headers, body, response.next_request)


def ascii_host(url: str) -> str:
    """Return the URL's host in the form in which the guard compares it. Raise FetchError if the URL is invalid."""
    with _as_fetch_error():
        return httpx.URL(url).raw_host.decode()


def is_public(ip: str) -> bool:
    """Return whether an IP address is on the public internet. An IPv4 address wrapped in IPv6 counts as itself."""
    address = ip_address(ip)
    if isinstance(address, IPv6Address):
        translated = IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or translated or address
    return address.is_global and not address.is_multicast


def may_visit(host: str, ips: Collection[str], given_hosts: Collection[str]) -> bool:
    """Return whether the user gave the host, or all of its IP addresses are public."""
    return host in given_hosts or all(map(is_public, ips))


def resolve_host(host: str) -> list[str]:
    """Return the host's IP addresses. Raise TransientError if no name server answers."""
    try:
        entries = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        if isinstance(error, socket.gaierror) and error.errno == socket.EAI_AGAIN:
            raise TransientError("no name server answers") from error
        return []
    return list(dict.fromkeys(str(socket_address[0]) for *_, socket_address in entries))


class _GuardedTransport(httpx.AsyncBaseTransport):
    """Checks the IP addresses of each request's host, and connects to those very addresses.

    A second look-up could give another answer (DNS rebinding). Behind a proxy the check still holds, but the proxy
    makes its own look-up.
    """

    def __init__(self, given_hosts: Collection[str]) -> None:
        self._given_hosts = given_hosts
        self._transports: dict[str | None, httpx.AsyncHTTPTransport] = {}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        host = request.url.raw_host.decode()
        proxy = _proxy_for(request.url)
        try:
            ips = await asyncio.to_thread(resolve_host, host)
        except TransientError:
            if not proxy:
                raise
            ips = []  # The proxy may have a name server that this machine lacks.
        if not may_visit(host, ips, self._given_hosts):
            raise RefusedError(PRIVATE_ADDRESS)
        if proxy:
            return await self._transport(proxy).handle_async_request(request)
        if not ips:
            raise FetchError("no such host")
        for ip in ips[:-1]:
            try:
                return await self._send_to(ip, request)
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                if _is_certificate_error(error):
                    raise
        return await self._send_to(ips[-1], request)

    async def aclose(self) -> None:
        for transport in self._transports.values():
            await transport.aclose()

    async def _send_to(self, ip: str, request: httpx.Request) -> httpx.Response:
        """Send the request to one IP address. The Host header and the certificate check keep the host's name."""
        extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode()}
        pinned = httpx.Request("GET", request.url.copy_with(host=ip), headers=request.headers, extensions=extensions)
        return await self._transport(None).handle_async_request(pinned)

    def _transport(self, proxy: str | None) -> httpx.AsyncHTTPTransport:
        if proxy not in self._transports:
            try:
                self._transports[proxy] = httpx.AsyncHTTPTransport(verify=self._tls_context, proxy=proxy)
            except (ValueError, httpx.InvalidURL) as error:
                raise TransientError("the proxy set in the environment is not an http(s) or socks5 URL") from error
        return self._transports[proxy]

    @cached_property
    def _tls_context(self) -> ssl.SSLContext:
        """Trusts the authorities in certifi, or those that SSL_CERT_FILE or SSL_CERT_DIR names."""
        try:
            return httpx.create_ssl_context()
        except OSError as error:
            raise TransientError(f"cannot load the trusted certificates; check SSL_CERT_FILE: {error}") from error


def _proxy_for(url: httpx.URL) -> str | None:
    """Return the proxy that the environment sets. httpx reads those variables only for its default transport."""
    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()) or proxy_bypass(url.raw_host.decode()):
        return None
    if proxy.startswith("socks://"):  # as GNOME writes it
        return proxy.replace("socks", "socks5", 1)
    return proxy if "://" in proxy else f"http://{proxy}"


async def _escape_location(response: httpx.Response) -> None:
    """Escape the bytes of `Location` that are not ASCII. httpx guesses one encoding for all of the headers."""
    for name, value in response.headers.raw:
        if name.lower() == b"location" and not value.isascii():
            try:
                response.headers["location"] = safe_url_string(value.decode())
            except ValueError:  # It is in a legacy encoding, whose very bytes the server expects.
                response.headers["location"] = quote(value, safe=punctuation)


async def _check_location(response: httpx.Response) -> None:
    """Raise ValueError for a malformed `Location`. httpx would take the `[oops` of `http://[oops/` for a host."""
    if response.has_redirect_location:
        urlsplit(response.headers["location"])


async def _read_body(response: httpx.Response, max_bytes: int) -> bytes:
    """Read and decompress the body up to the size limit. httpx's own decompression has no limit."""
    is_compressed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = Inflater(max_bytes)
    body = inflater.content if is_compressed else bytearray()
    async for chunk in response.aiter_raw():
        if is_compressed:
            inflater.feed(chunk)
        else:
            body += chunk
        if max(len(body), response.num_bytes_downloaded) > max_bytes:
            raise FetchError(too_large(max_bytes))
    if is_compressed and body and not inflater.is_complete:
        raise TransientError("the download failed: it ends too soon")
    return bytes(body)


@contextmanager
def _as_fetch_error() -> Iterator[None]:
    """Turn the libraries' errors into FetchError. The messages are few, as a crawl counts its failures by them."""
    try:
        yield
    except (TimeoutError, httpx.TimeoutException) as error:
        raise TransientError("timed out") from error
    except httpx.ConnectError as error:
        if _is_certificate_error(error):
            raise FetchError("its certificate cannot be verified") from error
        raise TransientError("cannot connect") from error
    except (httpx.ProxyError, SOCKSError) as error:
        raise TransientError(f"the proxy set in the environment failed: {error}") from error
    except (httpx.InvalidURL, ValueError) as error:
        raise FetchError(f"not a valid URL: {error}") from error
    except (httpx.HTTPError, zlib.error, OSError) as error:
        if "location header" in str(error):  # httpx has no class for this
            raise InvalidRedirectError from error
        raise TransientError(f"the download failed: {str(error) or type(error).__name__}") from error


def _is_certificate_error(error: Exception) -> bool:
    return "CERTIFICATE_VERIFY_FAILED" in str(error)
