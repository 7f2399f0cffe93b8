import pytest
from support.readings import claims, quill

from ontoextract.claims.masking import MASK, mask, public_address
from ontoextract.claims.provenance import relative_turtle, source_graph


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
        "joão@ciência.example",
    ],
)
def test_addresses_are_masked_however_they_are_spelt(address):
    assert mask(f"Write to {address}, today.") == f"Write to {MASK}, today."


@pytest.mark.parametrize("text", ["NIB@QUILL 2027", "NIB @ QUILL", "Submit at easychair.org", "TALKS AT ST.ANDREWS"])
def test_other_text_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    ("url", "public"),
    [
        ("https://ada:secret@quill.example/a b", "https://quill.example/a%20b"),
        ("https://quill.example/?to=ada%40vellum.example", "https://quill.example/?to=%5Bmail%20address%5D"),
        ("file:///home/someone/call.html", None),
        ("http://[broken/", None),
    ],
)
def test_a_pages_address_shows_no_secret(url, public):
    address = public_address(url)
    assert (address and address.value) == public


def test_a_sources_graph_holds_no_address_and_no_path():
    text = relative_turtle(source_graph(claims(quill(venue="Ask ada@vellum.example"), url="file:///home/someone/x")))
    assert text.count(MASK) == 3  # the value, and its evidence's value and quote
    assert "vellum.example" not in text
    assert "someone" not in text
