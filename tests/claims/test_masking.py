from pathlib import Path

import pytest
from pyoxigraph import NamedNode
from support.readings import claims, quill, science

import ontoextract
from ontoextract.claims.masking import MASK, mask, public_address
from ontoextract.claims.outputs import page_turtle
from ontoextract.common.link_wrappers import unwrap_link


@pytest.mark.parametrize(
    "address",
    [
        "ada@vellum.example",
        "ada.o'reed+cfp@cs.vellum.example",
        "{ada, bo}@vellum.example",
        "ada [at] vellum [dot] example",
        "ada(AT)vellum.example",
        "ada AT vellum.example",
        "ada at vellum dot example",
        "ada @ vellum.example",
        "ada_at_vellum.example",
        "ada arobase vellum point example",
        "ada (arobase) vellum.example",
        "ada arroba vellum punto example",
        "ada [at] vellum [punto] example",
        "ada at vellum punkt example",
        "ada punkt reed ät vellum punkt example",
        "joão@ciência.example",
    ],
)
def test_addresses_are_masked_however_they_are_spelt(address):
    assert mask(f"Write to {address}, today.") == f"Write to {MASK}, today."


@pytest.mark.parametrize(
    "text",
    ["Look at this point first", "NIB@QUILL 2027", "NIB @ QUILL", "Submit at easychair.org", "TALKS AT ST.ANDREWS"],
)
def test_other_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://ada:secret@quill.example/a b", "https://quill.example/a%20b"),
        ("https://quill.example/?to=ada%40vellum.example", "https://quill.example/?to=%5Bmail%20address%5D"),
        ("https://quill.example/?d=5%7Cada%40vellum.example", "https://quill.example/?d=5%7C%5Bmail%20address%5D"),
        ("https://quill.example/?to=ada%2540vellum.example", "https://quill.example/?to=%5Bmail%20address%5D"),
        ("file:///home/someone/call.html", None),
        ("http://[broken/", None),
    ],
)
def test_a_pages_address_shows_no_secret(url, public):
    address = public_address(url)
    assert (address and address.value) == public


def test_a_sources_graph_holds_no_address_and_no_path():
    text = page_turtle(claims(quill(venue="Ask ada@vellum.example"), url="file:///home/someone/x"), science())
    assert text.count(MASK) == 3  # the value, and its evidence's value and quote
    assert "vellum.example" not in text
    assert "someone" not in text


@pytest.mark.parametrize("name", ["safelink.html", "outlook.eml", "outlook-plain.eml"])
def test_a_mail_filters_link_gives_its_target_and_does_not_cost_the_page(name):
    (record,) = ontoextract.extract(Path(__file__).with_name("pages") / name).records
    assert (record["acronym"], record["submissionLink"]) == ("TIDE", "https://reviews.example/tide2027")
    assert "vellum" not in str(record["evidence"])


@pytest.mark.parametrize(
    "link",
    [
        "https://nam02.safelinks.protection.outlook.com/?url=https%3A%2F%2Fink.example%2Fa-b&data=x",
        "https://www.google.com/url?sa=D&q=https://ink.example/a-b&source=gmail",
        "https://urldefense.proofpoint.com/v2/url?u=https-3A__ink.example_a-2Db&d=x",
        "https://urldefense.com/v3/__https:/ink.example/a-b__;!!x$",
        "https://linkprotect.cudasvc.com/url?a=https%3a%2f%2fwww.google.com%2furl%3fq%3dhttps://ink.example/a-b&c=E",
        "https://ink.example/a-b",
    ],
)
def test_wrapped_links_are_unwrapped(link):
    assert unwrap_link(link) == "https://ink.example/a-b"


def test_a_link_that_cannot_be_masked_is_left_out_alone():
    found = claims(quill(submissionLink=NamedNode("https://ink.example:1%40vellum.example@ada%40vellum.example:80/")))
    assert found.records
    assert "vellum" not in page_turtle(found, science())
