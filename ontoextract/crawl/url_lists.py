"""Responses that only list other URLs: sitemaps, RSS and Atom feeds, and the results of a SearXNG instance."""

import json
import re
import zlib
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from html import escape
from http import HTTPStatus
from io import BytesIO
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urljoin, urlsplit

import feedparser
from lxml import etree

from ontoextract.common.decoding import decode
from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.urls import normalize_url
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, TOO_LARGE, too_large
from ontoextract.sources.fetcher import FetchError
from ontoextract.sources.inflater import Inflater

SEARXNG_ADVICE: dict[int, str] = {
    HTTPStatus.FORBIDDEN: "allow the format json in its settings",
    HTTPStatus.TOO_MANY_REQUESTS: "turn its limiter off, or put this machine on the limiter's pass list",
}
"""What to do when the instance responds with this status."""
MAX_SITEMAP_BYTES = 50 * 2**20
"""After decompression, as the sitemap protocol allows."""
_ROOT_ELEMENT = re.compile(
    rb"<(?:\w+:)?(?:(?P<sitemap>urlset|sitemapindex)|(?P<feed>rss|feed|RDF))[\s>]|<(?i:html|body)\b"
)
_TEXT_SITEMAP = re.compile(rb"\s*(?:https?://\S+[ \t]*[\r\n]\s*)+(?:h\S*\s*)?")
"""One URL a line. The sample may end within the last."""
_CDATA_OR_BARE_AMPERSAND = re.compile(r"(?P<cdata><!\[CDATA\[[^<]*?]]>)|&(?!#?\w+;)")
_MAX_TITLE_CHARACTERS = 200
_SAMPLE_BYTES = 2000


class IndexLink(NamedTuple):
    """An item of an index, which is a sitemap or a feed."""

    url: str
    title: str


def parse_index(url: str, body: bytes) -> list[IndexLink] | None:
    """Return the valid links of a sitemap or a feed, which may be gzipped. Return None if the body is neither."""
    if body.startswith(b"\x1f\x8b"):
        inflater = Inflater(MAX_SITEMAP_BYTES)
        with suppress(zlib.error):
            inflater.feed(body)
        if len(inflater.content) > MAX_SITEMAP_BYTES:
            raise FetchError(too_large(MAX_SITEMAP_BYTES))
        body = bytes(inflater.content)
    sample = body[:_SAMPLE_BYTES].replace(b"\0", b"")  # The patterns then match UTF-16 as well.
    root = _ROOT_ELEMENT.search(sample)
    if root and root["sitemap"]:
        links = _sitemap_links(body)
    elif root and root["feed"]:
        links = _feed_links(url, body)
    elif _TEXT_SITEMAP.fullmatch(sample.removeprefix(BOM_UTF8)):
        links = (IndexLink(line, "") for line in decode(body).split() if has_web_scheme(line))
    else:
        return None
    return [IndexLink(target, link.title) for link in links if (target := _resolve(url, link.url))]


def _as_utf8_xml(body: bytes) -> bytes:
    """Recode the body, and escape its bare ampersands: lenient parsers drop what follows, or read `&copy=` as ©."""
    text = _CDATA_OR_BARE_AMPERSAND.sub(lambda match: match["cdata"] or "&amp;", decode(body).lstrip())
    return text.encode(errors="replace")


def _sitemap_links(body: bytes) -> Iterator[IndexLink]:
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
    root = etree.fromstring(_as_utf8_xml(body), parser)
    if root is not None:
        for item in root.iter("{*}url", "{*}sitemap"):
            yield IndexLink(item.findtext("{*}loc") or "", "")


def _feed_links(url: str, body: bytes) -> Iterator[IndexLink]:
    if len(body) > MAX_DOCUMENT_BYTES:
        raise FetchError(TOO_LARGE)
    headers = {"content-location": url, "content-type": "application/xml; charset=utf-8"}
    try:
        # It must be given a stream: it takes a string for a URL to fetch, and even bytes for a file to open.
        feed = feedparser.parse(
            BytesIO(_as_utf8_xml(body)), response_headers=headers, sanitize_html=False, resolve_relative_uris=False
        )
    except (ValueError, OverflowError, AssertionError) as error:  # It lets these through from some broken markup.
        raise FetchError("the feed is too malformed to read") from error
    for entry in feed.entries:
        # `link` falls back on the entry's id, and leaves out an alternate that is not HTML.
        alternates = (link.get("href") for link in entry.get("links", ()) if link.get("rel") == "alternate")
        link = entry.get("link") if not entry.get("guidislink") else None
        yield IndexLink(link or next(filter(None, alternates), None) or entry.get("link", ""), entry.get("title", ""))


def _resolve(base: str, reference: str) -> str | None:
    try:
        return normalize_url(urljoin(base, reference.strip())) if reference.strip() else None
    except ValueError:
        return None


def render_as_html(links: list[IndexLink]) -> bytes:
    """Return the links as an HTML list, so that an agent can score them as it does those of any list page."""
    labelled = ((url, (title or urlsplit(url).path)[:_MAX_TITLE_CHARACTERS]) for url, title in links)
    items = (f'<li><a href="{escape(url)}">{escape(label)}</a>' for url, label in labelled)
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
