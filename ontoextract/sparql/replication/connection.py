"""HTTP to the target: credentials, second tries, and errors that give no secret away."""

import base64
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import httpx

from ontoextract.errors import OntoextractError

USER, PASSWORD, TOKEN = (f"ONTOEXTRACT_PUBLISH_{name}" for name in ("USER", "PASSWORD", "TOKEN"))
PAUSES_SECONDS = (0.5, 2.0)
_PASSING = {408, 429, 500, 502, 503, 504}
_LONGEST_CAUSE = 300


class TargetError(OntoextractError):
    """The target cannot be reached, or does not do what it is asked."""


class RefusedError(TargetError):
    """The address does not take that kind of request."""


class TooLargeError(TargetError):
    """Half as much may pass."""


@dataclass(frozen=True)
class Credentials:
    user: str = field(default="", repr=False)
    password: str = field(default="", repr=False)
    token: str = field(default="", repr=False)

    @classmethod
    def of(cls, environment: Mapping[str, str]) -> Self:
        found = cls(environment.get(USER, ""), environment.get(PASSWORD, ""), environment.get(TOKEN, "").strip())
        if found.token and found.user:
            raise TargetError(f"set {TOKEN} or {USER}, not both")
        if found.password and not found.user:
            raise TargetError(f"{PASSWORD} is set, but {USER} is not")
        if not (found.token.isascii() and found.token.isprintable()):
            raise TargetError(f"{TOKEN} holds a character that no token has")
        return found

    def hidden_in(self, text: str) -> str:
        """A server may quote the request's headers."""
        basic = base64.b64encode(f"{self.user}:{self.password}".encode()).decode() if self.user else ""
        for secret in filter(None, (basic, self.password, self.token)):
            text = text.replace(secret, "***")
        return text


def address(url: str) -> httpx.URL:
    """The errors do not quote it, since it may hold a password."""
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise TargetError("an endpoint is an http(s) address, such as http://localhost:7878/sparql")
    if parsed.userinfo:
        raise TargetError(f"take the credentials out of the address, and set {USER} and {PASSWORD}")
    return parsed.copy_with(fragment=None)


def shown(url: httpx.URL) -> str:
    """Some services take a key in the query string."""
    return str(url.copy_with(query=None))


class Connection:
    def __init__(self, client: httpx.Client, credentials: Credentials) -> None:
        self._client = client
        self._credentials = credentials
        if credentials.token:
            client.headers["Authorization"] = f"Bearer {credentials.token}"

    def post(self, url: httpx.URL, **request: Any) -> httpx.Response:
        """All that we send may be sent twice to the same effect, so a failure that may pass gets more tries."""
        pauses = list(PAUSES_SECONDS)
        while True:
            try:
                response = self._authenticated(url, request)
            except httpx.HTTPError as error:
                cause = self._credentials.hidden_in(f"no answer: {error}")
            else:
                if response.is_success:
                    return response
                cause = self._cause(response)
                # Virtuoso's compiler has limits on an update's code (SP031) and on its memory (SP030, SQ199, SQ200).
                if response.status_code == 413 or any(it in cause for it in ("SP030", "SP031", "SQ199", "SQ200")):
                    raise TooLargeError(f"{shown(url)}: {cause}")
                if response.status_code in (400, 405, 415):
                    raise RefusedError(f"{shown(url)}: {cause}")
                if response.status_code not in _PASSING:
                    pauses.clear()
            if not pauses:
                raise TargetError(f"{shown(url)}: {cause}")
            time.sleep(pauses.pop(0))

    def _authenticated(self, url: httpx.URL, request: dict[str, Any]) -> httpx.Response:
        """The server names the scheme, so one that takes a digest never gets the password itself."""
        response = self._client.post(url, **request)
        user, password = self._credentials.user, self._credentials.password
        if response.status_code != 401 or not user:
            return response
        offers = [offer.lower() for offer in response.headers.get_list("WWW-Authenticate")]
        scheme = httpx.DigestAuth if any(offer.startswith("digest ") for offer in offers) else httpx.BasicAuth
        self._client.auth = scheme(user, password)
        return self._client.post(url, **request)

    def _cause(self, response: httpx.Response) -> str:
        status = f"HTTP {response.status_code}"
        if response.status_code == 401:
            if self._credentials.user or self._credentials.token:
                return f"{status}: the credentials were refused"
            return f"{status}: set {USER} and {PASSWORD}, or {TOKEN}"
        if response.next_request:
            return f"{status}: it has moved to {shown(response.next_request.url)}"
        if "default graph" in response.text and "Virtuoso" in response.text:
            return "Virtuoso has no default graph to write to: name one with --graph"
        is_page = "html" in response.headers.get("Content-Type", "")
        said = "" if is_page else self._credentials.hidden_in(response.text).strip().partition("\n")[0]
        return f"{status}: {said[:_LONGEST_CAUSE] or response.reason_phrase}"
