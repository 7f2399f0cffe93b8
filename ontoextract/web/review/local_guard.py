"""Keeps other web sites, and other users of the machine, away from a server that can write."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

API_PATH = "/api/"
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'",
}


class LocalGuard:
    """Middleware that requires a loopback Host and the page's own Origin, and the run's token for all data.

    The Host check stops DNS rebinding. Any port is allowed in it, so that an SSH tunnel works.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._authorization = f"Bearer {token}".encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(scope) if scope["type"] == "http" else None
        app = JSONResponse({"error": refusal}, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)

    def _refusal(self, scope: Scope) -> str | None:
        """Return why a request is refused, or None if it is allowed."""
        headers = Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if host.partition(":")[0] not in ("127.0.0.1", "localhost"):
            return "the Host must be 127.0.0.1 or localhost"
        needs_origin = origin is not None or scope["method"] not in ("GET", "HEAD")
        if needs_origin and origin != f"http://{host}":
            return "the Origin must be that of the review page"
        has_token = compare_digest(headers.get("authorization", "").encode(), self._authorization)
        if scope["path"].startswith(API_PATH) and not has_token:
            return "the token is missing, or is that of another run: open the address that `review --serve` printed"
        return None
