import re
import shutil

import pytest
from support.little_web import hosting
from support.manual import MANUAL, PAGES, ROOT, blocks, follow
from support.quill_site import Keeper

CALENDAR = "docs/guides/calendar.md"
GUIDES = [page for page in PAGES if page.startswith("docs/guides/") and page != CALENDAR]
ON_THE_SAMPLES = ["docs/querying.md", "docs/review.md"]


@pytest.mark.parametrize("page", ["README.md", *GUIDES])
def test_a_page_prints_what_it_says(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    follow(page, tmp_path)


@pytest.mark.parametrize("page", ON_THE_SAMPLES)
def test_a_page_prints_what_it_says_of_the_sample_store(page, tmp_path):
    Keeper(tmp_path / "ontoextract-store")("ingest", ROOT / "examples/pages")
    follow(page, tmp_path)


def test_the_calendar_guide_prints_what_it_says(tmp_path):
    with hosting() as web:

        def on_loopback(text):
            return re.sub(r"https://(\w+)\.example/", rf"{web.address}/\1/", text)

        for site, name in {"tide": "tide-2027.html", "kelp": "kelp-workshop.html"}.items():
            page = (ROOT / "examples/pages" / name).read_text(encoding="utf-8")
            web.pages[f"/{site}/"] = on_loopback(page.replace("tide2027.example", "tide.example"))
        follow(CALENDAR, tmp_path, on_loopback)


def test_only_pages_that_are_run_show_a_session():
    run = {
        "README.md",
        CALENDAR,
        *GUIDES,
        *ON_THE_SAMPLES,
        "docs/tutorial.md",
    }  # The tutorial is run in tests/authoring.
    assert {page for page in MANUAL if blocks(page, "console")} == run


def test_the_readmes_figures_are_those_of_the_check_sets():
    rows = re.findall(r"(?m)^\| `(?:trackers|web)-check` \|.*", (ROOT / "docs/accuracy.md").read_text(encoding="utf-8"))
    figures = set(re.findall(r"([\d.]+)%", (ROOT / "README.md").read_text(encoding="utf-8")))
    assert figures
    assert figures <= {cell.strip() for row in rows for cell in row.split("|")}


def test_the_readme_leads_to_the_calendar_guide_before_its_first_command():
    assert f"({CALENDAR})" in (ROOT / "README.md").read_text(encoding="utf-8").partition("```")[0]


def test_the_readme_leads_to_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in PAGES if f"({page})" not in readme] == []


@pytest.mark.parametrize("page", MANUAL)
def test_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", (ROOT / page).read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", prose)
    assert [target for target in targets if not ((ROOT / page).parent / target).exists()] == []


@pytest.mark.parametrize("page", MANUAL)
def test_links_lead_to_headings(page):
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.+)", path.read_text(encoding="utf-8"))
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}

    path = ROOT / page
    links = re.findall(r"\]\(([\w./-]+\.md)?#([^)]+)\)", path.read_text(encoding="utf-8"))
    assert [(file, name) for file, name in links if name not in anchors(path.parent / (file or path.name))] == []
