"""The links of feeds and sitemaps, as they are really written."""

import pytest
from support.archiving import gzipped
from support.little_web import hosting

from ontoextract.crawl.url_lists import parse_index

SITE = "https://quill.example"
ATOM = "http://www.w3.org/2005/Atom"


def rss(*items):
    return f'<rss xmlns:atom="{ATOM}"><channel>{"".join(f"<item>{item}</item>" for item in items)}</channel></rss>'


def sitemap(*locations):
    return f"<urlset>{''.join(f'<url><loc>{location}</loc></url>' for location in locations)}</urlset>"


def paths(body):
    return [link.url.removeprefix(SITE) for link in parse_index(f"{SITE}/feed", body)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (rss(f"<guid>{SITE}/a</guid>", f'<guid isPermaLink="false">{SITE}/b</guid>'), ["/a"]),
        (rss(f"<guid>{SITE}/?p=1</guid><link>/a</link>"), ["/a"]),
        (rss('<atom:link rel="self" href="/no"/><link>/a</link>'), ["/a"]),
        (rss("<title>Q & A</title><link>/a?x=1&y=2&copy=3</link>", "<link>/b</link>"), ["/a?x=1&y=2&copy=3", "/b"]),
        (rss("<description><![CDATA[<html><body>]]></description><link>/a</link>"), ["/a"]),
        (rss("<link>http://[oops/</link>", "<link>/a</link>"), ["/a"]),
        (f'<feed xmlns="{ATOM}" xml:base="/x/"><entry xml:base="y/"><link href="a"/></entry></feed>', ["/x/y/a"]),
        (f'<feed xmlns="{ATOM}"><entry><id>urn:a</id><link type="application/pdf" href="a"/></entry></feed>', ["/a"]),
        (f'<feed xmlns="{ATOM}"><entry xml:base="http://[oops/"/><entry><link href="a"/></entry></feed>', ["/a"]),
        (sitemap("/a?x=1&y=2&amp;z=3", "http://[oops/", "<![CDATA[/b?x&y]]>"), ["/a?x=1&y=2&z=3", "/b?x&y"]),
    ],
)
def test_the_links_of_an_index(text, expected, encoding):
    assert paths(text.encode(encoding)) == expected


def test_a_text_sitemap_in_several_gzip_members():
    assert paths(gzipped([f"{SITE}/a\r\n".encode(), f"{SITE}/b".encode()])) == ["/a", "/b"]


@pytest.mark.parametrize("text", ["<html><body><feed>", f"{SITE}/\nCall for papers"])
def test_a_page_is_no_index(text):
    assert parse_index(SITE, text.encode()) is None


def test_reading_a_feed_fetches_nothing():
    with hosting() as host:
        doctype = f'<!DOCTYPE rss SYSTEM "{host.address}/dtd" [<!ENTITY far SYSTEM "{host.address}/entity">]>'
        body = doctype + rss("<title>&far;</title><link>/a</link>")
        assert [link.url for link in parse_index(host.address, body.encode())] == [f"{host.address}/a"]
    assert host.requests == []
