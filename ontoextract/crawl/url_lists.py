"""Responses that only list other URLs: sitemaps, RSS and Atom feeds, and the results of a SearXNG instance."""

import json
import re
import zlib
from contextlib import suppress
from datetime import date
from html import escape
from http import HTTPStatus
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from lxml import etree

from ontoextract.sources.document import MAX_DOCUMENT_BYTES, TOO_LARGE
from ontoextract.sources.fetcher import FetchError

SEARXNG_ADVICE: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "allow the format json in its settings",
    HTTPStatus.TOO_MANY_REQUESTS: "turn its limiter off, or put this machine on the limiter's pass list",
}
"""What to do when the instance responds with this status."""
_INDEX_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]")
_HTML_ROOT = re.compile(rb"<(?:html|body)\b", re.I)
_SAMPLE_BYTES = 2000


class IndexLink(NamedTuple):
    """An item of an index, which is a sitemap or a feed."""

    url: str
    title: str


def parse_index(url: str, body: bytes) -> list[IndexLink] | None:
    """Return the links of a sitemap or a feed, which may be gzipped. Return None if the body is neither."""
    if body.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_DOCUMENT_BYTES + 1)
        if len(body) > MAX_DOCUMENT_BYTES:
            raise FetchError(TOO_LARGE)
    sample = body[:_SAMPLE_BYTES].replace(b"\0", b"")  # The patterns then match UTF-16 as well.
    if not _INDEX_ROOT.search(sample) or _HTML_ROOT.search(sample):
        return None
    root = etree.fromstring(body.lstrip(), etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    if root is None:
        return []
    links = []
    for item in root.iter("{*}url", "{*}sitemap", "{*}item", "{*}entry"):
        if target := _target_of(item):
            links.append(IndexLink(urljoin(url, target.strip()), item.findtext("{*}title") or ""))
    return links


def _target_of(item: etree._Element) -> str | None:
    """Return the URL in a sitemap's `loc`, an RSS `link`, or the `href` of an Atom `link`."""
    if text := item.findtext("{*}loc") or item.findtext("{*}link"):
        return text
    for link in item.iterchildren("{*}link"):
        if link.get("rel", "alternate") == "alternate" and link.get("href"):
            return link.get("href")
    return None


def render_as_html(links: list[IndexLink]) -> bytes:
    """Return the links as an HTML list, so that an agent can score them as it does those of any list page."""
    items = (f'<li><a href="{escape(url)}">{escape(title or urlsplit(url).path)}</a>' for url, title in links)
    return f"<ul>{''.join(items)}</ul>".encode(errors="replace")


def search_urls(instance: str, keywords: list[str], today: date) -> list[str]:
    """Return the URL of the first page of each search. `{year}` in a keyword stands for next year, then this year."""
    endpoint = instance.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"
    queries = (keyword.replace("{year}", str(year)) for keyword in keywords for year in (today.year + 1, today.year))
    return [f"{endpoint}?{urlencode({'q': query, 'format': 'json', 'pageno': 1})}" for query in dict.fromkeys(queries)]


def parse_search_results(url: str, body: bytes) -> list[str]:
    """Return the URLs on a page of results. Raise FetchError if the search failed."""
    try:
        answer = json.loads(body)
        urls = [result["url"] for result in answer["results"] if isinstance(result.get("url"), str)]
        failures = [f"{engine} ({cause})" for engine, cause, *_ in answer.get("unresponsive_engines", ())]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise FetchError("its answer is not SearXNG's JSON") from None
    # When all its engines fail, SearXNG still responds with 200, and names them. An empty later page is normal.
    is_first_page = dict(parse_qsl(urlsplit(url).query)).get("pageno") == "1"
    if failures and not urls and is_first_page:
        raise FetchError(f"it found nothing, and these of its engines failed: {', '.join(failures)}; try again later")
    return urls


def next_search_page(url: str, max_pages: int) -> str | None:
    """Return the URL of the next page of results, or None if that would be past the limit."""
    endpoint, _, query = url.partition("?")
    parameters = dict(parse_qsl(query))
    number = int(parameters["pageno"]) + 1
    if number > max_pages:
        return None
    return f"{endpoint}?{urlencode(parameters | {'pageno': number})}"
