"""URLs in one normal form, and the one definition of "the same site"."""

import re
from urllib.parse import unquote, urlsplit, urlunsplit

MAX_URL_CHARACTERS = 2000
_DEFAULT_PORTS = {"http": 80, "https": 443}
_TRACKING_PARAMETERS = ("utm_", "fbclid=", "gclid=")


def normalize_url(url: str) -> str | None:
    """Return the URL without fragment, credentials, default port and tracking parameters.

    Return None if it is not a valid `http(s)` URL.
    """
    from w3lib.url import safe_url_string  # It imports a whole HTTP client, which reading a file does not need.

    try:
        parts = urlsplit(safe_url_string(url.strip()))
        host, port = parts.hostname, parts.port
    except ValueError:
        return None
    if parts.scheme not in _DEFAULT_PORTS or not host or len(url) > MAX_URL_CHARACTERS:
        return None
    authority = f"[{host}]" if ":" in host else host
    if port not in (None, _DEFAULT_PORTS[parts.scheme]):
        authority += f":{port}"
    query = "&".join(field for field in parts.query.split("&") if not field.startswith(_TRACKING_PARAMETERS))
    return urlunsplit((parts.scheme, authority, parts.path or "/", query, ""))


def host_of(url: str) -> str:
    """Return the host name in lower case, without the port."""
    return urlsplit(url).hostname or ""


def site_of(url: str) -> str:
    """Return the URL's site: its host and port, in lower case and without `www.`. The scheme makes no difference.

    Return "" if it is not an `http(s)` URL. Sites are part of stored keys, so this form must not change.
    """
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    if parts.scheme not in _DEFAULT_PORTS:
        return ""
    return parts.netloc.rpartition("@")[2].lower().removeprefix("www.")


def is_same_site(first_url: str, second_url: str) -> bool:
    site = site_of(first_url)
    return bool(site) and site == site_of(second_url)


def site_path(url: str) -> str:
    """Return the site followed by the unescaped path and the query, or "" if it is not an `http(s)` URL."""
    if not (site := site_of(url)):
        return ""
    parts = urlsplit(url)
    query = f"?{parts.query}" if parts.query else ""
    return site + (unquote(parts.path) or "/") + query


def is_under(path: str, folder: str) -> bool:
    """Return whether the path is the folder itself or lies below it. The folder has no trailing slash."""
    return f"{path}/".startswith(f"{folder}/")


def is_within(url: str, scope: str) -> bool:
    """Return whether the URL is in a scope as a user types it, such as `uni.example/quill`.

    The scope includes the subdomains of its site, on any port.
    """
    scope_url = "http://" + scope.split("://", 1)[-1]
    host, scope_host = (re.sub(r":\d*$", "", site_of(each)) for each in (url, scope_url))
    if not (host and scope_host and f".{host}".endswith(f".{scope_host}")):
        return False
    return is_under(urlsplit(url).path, urlsplit(scope_url).path.rstrip("/"))
