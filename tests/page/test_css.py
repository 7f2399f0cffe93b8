from pathlib import Path

import pytest
from support.pages import lines, read, texts

from ontoextract.page.css.media_queries import matches_screen
from ontoextract.page.css.style_rules import parse_declarations
from ontoextract.page.page_reader import read_page
from ontoextract.sources.document import MediaType
from ontoextract.sources.source_reader import expand_folders, read_sources

SAVED = Path(__file__).parent / "saved"
FILLER = "<p>This paragraph is long enough for the page not to count as an empty one.</p>"
DATES = "<div id=main><ul class='dates md:w-1/2'><li><span class=old data-was>5 March</span> <span>19 March</span>"
STRIKE = "{text-decoration: line-through}"
PLAIN = "{text-decoration: none}"


def struck(page):
    return texts(page, page.struck)


def read_file(path):
    (document,) = read_sources([str(path)])
    return read_page(document)


@pytest.mark.parametrize(
    "css",
    [
        f".dates .old {STRIKE}",
        f"#main > ul li > SPAN:first-child {STRIKE}",
        f"[data-was] {STRIKE}",
        f"span {STRIKE} .old + span {PLAIN}",
        f"span {STRIKE} .old ~ * {PLAIN}",
        f"span:not(:last-child) {STRIKE}",
        f":is(.old, .past), .other {STRIKE}",
        rf".md\:w-1\/2 .old {STRIKE}",
        f"@media screen {{ @supports (color: red) {{ .old {STRIKE} }} }}",
        f"#main .old {STRIKE} .dates li .old {PLAIN}",
        f".old {PLAIN} .old {STRIKE}",
        f".old {{text-decoration-line: line-through ! important}} #main .old {PLAIN}",
        f".old {STRIKE} @layer base {{ #main .old {PLAIN} }}",
        f"@layer a, b; @layer b {{ .old {STRIKE} }} @layer a {{ .old {PLAIN} }}",
        f".dates {{ color: red; .old {STRIKE} }}",
        f".old {{ .dates & {STRIKE} }}",
        f"@charset 'utf-8'; a::after {{content: '}} /*'; background: url(//x/*.png)}} /* {{ */ .old {STRIKE}",
        f"a:unknown, svg|a, [x|y] {PLAIN} .old {{ color; TEXT-DECORATION: red wavy Line-Through",
    ],
)
def test_the_cascade_strikes_the_old_date(css):
    assert struck(read(f"<style>{css}</style>{DATES}")) == ["5 March"]


@pytest.mark.parametrize(
    "css",
    [
        f".news .old {STRIKE}",
        f".dates > .old {STRIKE}",
        f".old:hover, .old::before {STRIKE}",
        f"@media print {{ .old {STRIKE} }}",
        f".old {STRIKE} .dates .old {PLAIN}",
        f"/* .old {STRIKE} */",
        f"@keyframes x {{ span {STRIKE} }}",
        "a{" * 5000,
    ],
    ids=lambda css: css[:30],
)
def test_a_rule_that_does_not_win_strikes_nothing(css):
    assert struck(read(f"<style>{css}</style>{DATES}")) == []


def test_the_stacked_parts_of_a_cell_stay_together():
    cells = "<td><b>Ada Quill</b><i>Porto</i><td><b>Bo Nib</b><i>Vigo</i>"
    assert lines(read(f"<style>td b, td i {{display: block}}</style><table><tr>{cells}")) == [
        "Ada Quill Porto\tBo Nib Vigo"
    ]


def test_a_table_has_the_body_that_a_browser_gives_it():
    page = read(f"<style>table > tbody > tr .old {STRIKE}</style><table><tr><td><i class=old>5 March</i> 9 March")
    assert struck(page) == ["5 March"]


@pytest.mark.parametrize(
    ("query", "holds"),
    [
        ("only screen and (min-width: 48em)", True),
        ("print, (orientation: landscape)", True),
        ("not print", True),
        ("(600px <= width < 100rem)", True),
        ("((max-width: 10px) or (hover))", True),
        ("screen and (max-width:767.98px)", False),
        ("not all and (min-width: 640px)", False),
        ("(prefers-color-scheme: dark)", False),
        ("(min-width: ])", False),
    ],
)
def test_media_queries_are_those_of_a_desktop(query, holds):
    assert matches_screen(query) is holds


@pytest.mark.parametrize(
    "html",
    [
        *(
            f"<p class='note {name}'>x</p>"
            for name in ("d-none", "hidden", "is-hidden", "hide", "invisible", "w3-hide")
        ),
        "<p class='d-none d-print-block'>x</p>",
        "<p class='hidden print:block'>x</p>",
        "<style>.note {display: block}</style><p class='note d-none'>x</p>",
        "<style>section .draft {visibility: hidden}</style><section><p class=draft>x</p></section>",
        "<style>.a {display: none !important}</style><p class=a style='display: block'>x</p>",
        "<style>.tabs .old {display: none}</style><div class=tabs><p class=old>x</p></div>",
        "<style>.a.show {display: block} .off {display: none !important}</style><p class='a off'>x</p>",
        "<nav><ul><li class=d-none><a href=a>x</a></ul></nav>",
    ],
)
def test_hidden_text_is_dropped(html):
    assert lines(read(FILLER + html))[1:] == []


@pytest.mark.parametrize(
    "html",
    [
        *(
            f"<p class='{names}'>x</p>"
            for names in ("d-none d-md-block", "hidden lg:flex", "hidden-xs", "overflow-hidden")
        ),
        "<style>.hidden {opacity: 0}</style><p class=hidden>x</p>",
        "<style>@media (max-width: 600px) {.a {display: none}}</style><p class=a>x</p>",
        "<style>.a {display: none}</style><p class=a style='display: block'>x</p>",
        "<style>.q p {display: none} .q.open p {display: block}</style><div class=q><p>x</p></div>",
        "<style>.a {display: none} :checked + .a {display: block}</style><input type=radio><p class=a>x</p>",
        "<style>section {display: none} section:target {display: block}</style><section>x</section>",
        "<style>.tabs > div {display: none}</style><div class=tabs><div>x</div></div>",
        "<style>nav ul {display: none}</style><nav><ul><li><a href=a>x</a></ul></nav>",
        "<a onclick=\"show('b')\"></a><p id=b class=hidden>x</p>",
    ],
)
def test_text_that_a_screen_or_a_click_shows_is_kept(html):
    assert lines(read(FILLER + html))[1:] == ["x"]


def test_only_the_rules_that_may_apply_are_parsed():
    css = "".join(f".unused-{number} a {{font-size: {number}px}}" for number in range(500))
    parse_declarations.cache_clear()
    assert struck(read(f"<style>{css} .old {STRIKE}</style>{DATES}")) == ["5 March"]
    assert parse_declarations.cache_info().misses == 1


@pytest.mark.parametrize(
    ("head", "file", "counts"),
    [
        ("<link rel=stylesheet href='../css/my%20site.css?v=2'>", "css/my site.css", True),
        ("<link rel=stylesheet href=/css/site.css>", "css/site.css", True),
        ("<link rel=stylesheet href='site.css?v=2'>", "call/site.css?v=2", True),
        ("<link rel=stylesheet href=./index_files/css2>", "call/index_files/css2", True),
        ("<style>@import url('site.css') screen;</style>", "call/site.css", True),
        ("<link rel=stylesheet href=../imports.css>", "parts/site.css", True),
        ("<link rel=stylesheet href=../imports.css>", "parts/print.css", False),
        ("<link rel=stylesheet href=site.css media=print>", "call/site.css", False),
        ("<link rel='alternate stylesheet' href=site.css>", "call/site.css", False),
        (f"<link rel=stylesheet href=site.css><style>.old {PLAIN}</style>", "call/site.css", False),
        ("<link rel=stylesheet href=../private.txt>", "private.txt", False),
        ("<link rel=stylesheet href='%00.css'><link rel=stylesheet href='http://['>", "call/site.css", False),
    ],
)
def test_sheets_that_are_saved_beside_the_page(tmp_path, head, file, counts):
    imports = "@import 'imports.css'; @import url(parts/site.css); @import 'parts/print.css' print;"
    for name, text in {"call/index.html": head + DATES, "imports.css": imports, file: f".old {STRIKE}"}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert struck(read_file(tmp_path / "call/index.html")) == ["5 March"] * counts


@pytest.mark.parametrize(
    ("folder", "head", "is_skipped"),
    [
        ("Q & A_files", "<iframe src='./Q &amp; A_files/ad.html'></iframe>", True),
        ("Q & A-Dateien", "<!-- saved from url=(0009)http://q/ --><img src='Q%20&%20A-Dateien/a.png'>", True),
        ("Q & A_files", "<a href='Q & A_files/ad.html'>More</a>", False),
        ("Q & A_2027", "<img src='Q & A_2027/a.png'>", False),
    ],
)
def test_the_folder_of_a_complete_save_holds_no_pages(tmp_path, folder, head, is_skipped):
    (tmp_path / folder).mkdir()
    (tmp_path / folder / "ad.html").write_text(FILLER)
    (tmp_path / "Q & A.html").write_text(head)
    assert len(expand_folders([str(tmp_path)])) == (1 if is_skipped else 2)


def test_mhtml_gives_what_the_page_gives():
    saved = read_file(SAVED / "chrome-css.mhtml")
    assert saved == read_file(SAVED / "css.html")
    assert (struck(saved), saved.is_mail, "John Doe" in saved.text) == (["19 March 2027"], False, False)


def test_a_frame_in_mhtml_is_no_part_of_the_page():
    assert lines(read_file(SAVED / "chrome-iframe.mhtml"))[-1].startswith("Kwame Adjetey")


def test_mhtml_without_a_canonical_link_has_its_saved_address_and_a_mail_stays_one():
    content = (SAVED / "chrome-css.mhtml").read_bytes().replace(b"canonical", b"next")
    assert read(content, MediaType.MAIL).url == "https://tide2027.example/css.html"
    assert read(b"To: list@quill.example\n" + content, MediaType.MAIL).is_mail
