"""HTTP requests to the target: authentication, retries, and error messages that reveal no secrets."""

import base64
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import httpx

from ontoextract.errors import OntoextractError

USER_VARIABLE = "ONTOEXTRACT_PUBLISH_USER"
PASSWORD_VARIABLE = "ONTOEXTRACT_PUBLISH_PASSWORD"
TOKEN_VARIABLE = "ONTOEXTRACT_PUBLISH_TOKEN"
RETRY_DELAYS_SECONDS = (0.5, 2.0)
_TRANSIENT_STATUSES = {408, 429, 500, 502, 503, 504}
_UNSUPPORTED_STATUSES = {400, 405, 415}
_VIRTUOSO_SIZE_ERRORS = ("SP030", "SP031", "SQ199", "SQ200")
"""Virtuoso's compiler limits an update's generated code (SP031) and its own memory (the others)."""
_MAX_CAUSE_LENGTH = 300


class TargetError(OntoextractError):
    """The target cannot be reached, or does not do what it is asked."""


class UnsupportedRequestError(TargetError):
    """The endpoint does not accept this kind of request."""


class RequestTooLargeError(TargetError):
    """The target rejected a request for its size. Retry with half the batch."""


@dataclass(frozen=True)
class Credentials:
    """A user and password, or a bearer token, or neither."""

    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> Self:
        user, password = environment.get(USER_VARIABLE, ""), environment.get(PASSWORD_VARIABLE, "")
        token = environment.get(TOKEN_VARIABLE, "").strip()
        if token and user:
            raise TargetError(f"set {TOKEN_VARIABLE} or {USER_VARIABLE}, not both")
        if password and not user:
            raise TargetError(f"{PASSWORD_VARIABLE} is set, but {USER_VARIABLE} is not: set both")
        if not (token.isascii() and token.isprintable()):
            raise TargetError(f"{TOKEN_VARIABLE} may contain only printable ASCII characters")
        return cls(user, password, token)

    def redact(self, text: str) -> str:
        """Return the text with the secrets masked. A server's error may quote the request's headers."""
        basic = base64.b64encode(f"{self.user}:{self.password}".encode()).decode() if self.user else ""
        for secret in (basic, self.password, self.token):
            if secret:
                text = text.replace(secret, "***")
        return text


def parse_endpoint_url(url: str) -> httpx.URL:
    """Return the URL without its fragment. The errors do not quote it, because it may contain a password."""
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise TargetError("an endpoint must be an http(s) address, such as http://localhost:7878/sparql")
    if parsed.userinfo:
        raise TargetError(f"remove the credentials from the address, and set {USER_VARIABLE} and {PASSWORD_VARIABLE}")
    return parsed.copy_with(fragment=None)


def display_url(url: httpx.URL) -> str:
    """Return the URL without its query string, in which some services take a key."""
    return str(url.copy_with(query=None))


class TargetConnection:
    """An HTTP client that authenticates to the target, and retries transient failures."""

    def __init__(self, client: httpx.Client, credentials: Credentials) -> None:
        self._client = client
        self._credentials = credentials
        if credentials.token:
            client.headers["Authorization"] = f"Bearer {credentials.token}"

    def post(self, url: httpx.URL, **request: Any) -> httpx.Response:
        """Return the successful response, or raise TargetError. Retrying is safe, as all requests are idempotent."""
        delays = list(RETRY_DELAYS_SECONDS)
        while True:
            try:
                response = self._post_authenticated(url, request)
            except httpx.HTTPError as error:
                cause = self._credentials.redact(f"no answer: {error}")
            else:
                if response.is_success:
                    return response
                cause = self._describe_failure(response)
                if response.status_code == 413 or any(code in cause for code in _VIRTUOSO_SIZE_ERRORS):
                    raise RequestTooLargeError(f"{display_url(url)}: {cause}")
                if response.status_code in _UNSUPPORTED_STATUSES:
                    raise UnsupportedRequestError(f"{display_url(url)}: {cause}")
                if response.status_code not in _TRANSIENT_STATUSES:
                    delays.clear()
            if not delays:
                raise TargetError(f"{display_url(url)}: {cause}")
            time.sleep(delays.pop(0))

    def _post_authenticated(self, url: httpx.URL, request: dict[str, Any]) -> httpx.Response:
        """Send credentials only when challenged, so that a server that accepts a digest never gets the password."""
        response = self._client.post(url, **request)
        user, password = self._credentials.user, self._credentials.password
        if response.status_code != 401 or not user:
            return response
        challenges = response.headers.get_list("WWW-Authenticate")
        if any(challenge.lower().startswith("digest ") for challenge in challenges):
            self._client.auth = httpx.DigestAuth(user, password)
        else:
            self._client.auth = httpx.BasicAuth(user, password)
        return self._client.post(url, **request)

    def _describe_failure(self, response: httpx.Response) -> str:
        status = f"HTTP {response.status_code}"
        if response.status_code == 401:
            if self._credentials.user or self._credentials.token:
                return f"{status}: the credentials were refused"
            return f"{status}: set {USER_VARIABLE} and {PASSWORD_VARIABLE}, or {TOKEN_VARIABLE}"
        if response.next_request:
            return f"{status}: the endpoint has moved to {display_url(response.next_request.url)}"
        if "default graph" in response.text and "Virtuoso" in response.text:
            return "Virtuoso has no default graph to write to: name one with --graph"
        first_line = ""
        if "html" not in response.headers.get("Content-Type", ""):
            first_line = self._credentials.redact(response.text).strip().partition("\n")[0]
        return f"{status}: {first_line[:_MAX_CAUSE_LENGTH] or response.reason_phrase}"
