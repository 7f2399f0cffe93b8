import pytest

from ontoextract.common.urls import is_same_site, is_within, normalize_url, site_path


@pytest.mark.parametrize(
    ("written", "normal"),
    [
        (" HTTP://user:pw@Quill.Example:80?utm_source=a&p=1#top", "http://quill.example/?p=1"),
        ("https://münchen.example/a b", "https://xn--mnchen-3ya.example/a%20b"),
        *((bad, None) for bad in ("ftp://a.example/", "javascript:x", "http://[bad", "http://a:b/", "http:///")),
    ],
)
def test_a_url_has_one_normal_form(written, normal):
    assert normalize_url(written) == normal


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("http://ana@WWW.Quill.example/2027/", True),
        ("https://2027.quill.example/", False),
        ("https://quill.example:8443/", False),
        ("ftp://quill.example/", False),
        ("http://[bad", False),
    ],
)
def test_a_site_is_a_host_and_a_port(other, is_same):
    assert is_same_site("https://quill.example/", other) is is_same


def test_the_stored_form_of_a_place_on_a_site():
    assert site_path("https://www.Quill.example:8080/Call%20A?p=1#top") == "quill.example:8080/Call A?p=1"
    assert (site_path("http://quill.example"), site_path("/calls/a.html")) == ("quill.example/", "")


def test_a_scope_holds_its_subdomains_and_subfolders():
    inside = ["uni.example", "www.uni.example", "https://cs.uni.example/quill/", "UNI.example/quill/cfp"]
    outside = ["ni.example", "uni.example/qui", "ee.uni.example", "", "[bad"]
    assert [scope for scope in inside + outside if is_within("http://cs.uni.example:81/quill/cfp", scope)] == inside
