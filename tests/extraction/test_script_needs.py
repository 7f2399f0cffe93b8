import pytest
from support.pages import read

from ontoextract.domain.domain import load_domain
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.extraction.script_needs import script_need

INTRO = "<h1>RUSH 2027</h1><p>We invite original papers on radio networks in woodland, for 4-6 October 2027."
SCRIPT = "<script src=site.js></script>"
MENU = "<nav><a href=a>Call</a> <a href=b>Venue</a> <a href=c>People</a></nav>"


@pytest.mark.parametrize(
    ("html", "need"),
    [
        ("<div id=root></div>", "page"),
        (f"{INTRO}<h2>Important Dates</h2><div id=list></div><h2>Venue</h2><p>From 3 October 2027", "dates"),
        (
            f"{INTRO}<h2>Deadlines</h2><p>All are at 23:59 AoE.<table><tr><th>What<th>When<tbody></tbody></table>",
            "dates",
        ),
        (f"{INTRO}<h2>Key dates</h2><ul><li>Papers: {{{{ due }}}}</ul>", "dates"),
        (f"{INTRO}<h2>Key dates</h2><p id=x>Loading…</p>", "dates"),
        (f"{INTRO}<div id=importantDates></div>", "dates"),
        (f"<div id=navbar-placeholder></div>{INTRO}", "menu"),
        (f"<div data-include=parts/menu.html></div>{INTRO}", "menu"),
        (f"<site-header></site-header>{INTRO}", "menu"),
        (f"{INTRO}<h2>Important Dates</h2><div id=dates></div><p>Papers: 5 March 2027", None),
        (f"{INTRO}<h2>Important Dates</h2><p>To be announced<div class=spacer></div>", None),
        (f"{INTRO}<h2>Venue</h2><div id=map></div>", None),
        (f"{MENU}<div id=mobile-menu></div>{INTRO}", None),
    ],
)
def test_what_a_page_lacks_without_its_scripts(html, need):
    domain = load_domain("science")
    assert script_need(PageWorkspace(read(html + SCRIPT), domain)) == need
    assert script_need(PageWorkspace(read(html), domain)) is None
