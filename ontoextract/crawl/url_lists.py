"""Replies that only name other addresses: sitemaps, RSS and Atom feeds, and a SearXNG instance's results."""

import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from html import escape
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

from lxml import etree

from ontoextract.sources.fetcher import FetchError
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES, TOO_LARGE

Entry = tuple[str, str]
"""An address, and the words that come with it."""
_INDEX_ROOT = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex|rss|feed|RDF)[\s>]")
_HTML_ROOT = re.compile(rb"<(?:html|body)\b", re.I)
_SAMPLE_BYTES = 2000
SEARCH_HINTS = {
    403: ": allow the format json in its settings",
    429: ": turn its limiter off, or put this machine on the limiter's pass list",
}


def index_entries(url: str, body: bytes) -> list[Entry] | None:
    """None for what is neither a sitemap nor a feed."""
    if body.startswith(b"\x1f\x8b"):
        with suppress(zlib.error):
            body = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(body, MAX_DOCUMENT_BYTES + 1)
        if len(body) > MAX_DOCUMENT_BYTES:
            raise FetchError(TOO_LARGE)
    sample = body[:_SAMPLE_BYTES].replace(b"\0", b"")
    if not _INDEX_ROOT.search(sample) or _HTML_ROOT.search(sample):
        return None
    root = etree.fromstring(body.lstrip(), etree.XMLParser(recover=True, resolve_entities=False, no_network=True))
    items = root.iter("{*}url", "{*}sitemap", "{*}item", "{*}entry") if root is not None else ()
    return [(urljoin(url, link.strip()), item.findtext("{*}title") or "") for item in items if (link := _link(item))]


def _link(item: etree._Element) -> str | None:
    links = (it.get("href") for it in item.iterchildren("{*}link") if it.get("rel", "alternate") == "alternate")
    return item.findtext("{*}loc") or item.findtext("{*}link") or next(filter(None, links), None)


def as_list(entries: list[Entry]) -> bytes:
    """As a page, so that an agent can judge the entries as it does those of any list."""
    items = (f'<li><a href="{escape(url)}">{escape(words or urlsplit(url).path)}</a>' for url, words in entries)
    return f"<ul>{''.join(items)}</ul>".encode(errors="replace")


def searches(instance: str, keywords: list[str], today: date) -> Iterator[str]:
    """The address of each query's first page."""
    endpoint = instance.partition("?")[0].rstrip("/").removesuffix("/search") + "/search"
    queries = (keyword.replace("{year}", str(year)) for keyword in keywords for year in (today.year + 1, today.year))
    return (f"{endpoint}?{urlencode({'q': query, 'format': 'json', 'pageno': 1})}" for query in dict.fromkeys(queries))


def search_results(url: str, body: bytes) -> list[str]:
    """When all its engines fail, SearXNG still answers 200, and names them. Later pages just run out."""
    try:
        answer = json.loads(body)
        urls = [result["url"] for result in answer["results"] if isinstance(result.get("url"), str)]
        failures = [f"{engine} ({cause})" for engine, cause, *_ in answer.get("unresponsive_engines", ())]
    except (ValueError, TypeError, KeyError, AttributeError):
        raise FetchError("its answer is not SearXNG's JSON") from None
    if failures and not urls and dict(parse_qsl(urlsplit(url).query)).get("pageno") == "1":
        raise FetchError(f"it found nothing, and these of its engines failed: {', '.join(failures)}; try again later")
    return urls


def next_search_page(url: str, most_pages: int) -> str | None:
    endpoint, _, query = url.partition("?")
    fields = dict(parse_qsl(query))
    number = int(fields["pageno"]) + 1
    return f"{endpoint}?{urlencode(fields | {'pageno': number})}" if number <= most_pages else None
