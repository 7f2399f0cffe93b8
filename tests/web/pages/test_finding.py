"""The front page's filters and passages in a real browser: on the server, and on the static site."""

import os
from datetime import date, timedelta
from urllib.parse import quote

import pytest
from playwright.sync_api import expect
from support.quill_site import Keeper, front, save
from support.readings import SCI, deadline, event, place, put, topic
from support.running import serving

from ontoextract.store.writer import open_writer

SOON = date.today() + timedelta(days=110)
RANKED = {"type": SCI.EventSeries, "acronym": "DEEP", "rank": "CORE A*", "tag": "big models", "dblpKey": "conf/deep"}


def edition(acronym, year, country, *topics, **values):
    location = country and place(countryCode=country)
    return event(acronym=acronym, year=year, location=location, topic=list(map(topic, topics)), **values)


EVENTS = [
    edition("DEEP", 2019, "US", "Deep learning", "LLMs", startDate="2019-12-30", endDate="2020-01-02", inSeries=RANKED),
    edition("SMOG", 2020, "JP", "Air pollution", "Usable architecture", startDate="2020-05-01"),
    edition("LANG", 2020, "PT", "C++ compilers", "AR", "Programação", deadline=[deadline("Submission", "2020-02-01")]),
    edition("SHARP", 2018, "IN", "C# tools", name="Workshop on Robotics", type=[SCI.ScientificEvent, SCI.Workshop]),
    edition(None, 2021, None, name="Indiana Meeting on Artificial Intelligence"),
    edition(
        "CAMP", SOON.year, "GB", type=[SCI.ScientificEvent, SCI.School], deadline=[deadline("Registration", str(SOON))]
    ),
    edition("FAIR", SOON.year, "GB", deadline=[deadline("Registration", str(SOON))]),
]
FOUND = {
    "area=Artificial+intelligence": "DEEP",
    "area=inteligencia+artificial": "DEEP",
    "area=ML": "DEEP",
    "area=nothing": "",
    "topic=artificial+intelligence": "DEEP",
    "topic=pollut": "SMOG",
    "topic=air+architecture": "",
    "topic=C%2B%2B": "LANG",
    "q=AI": "DEEP Indiana",
    "q=ai+usa": "DEEP",
    "q=machine+learning+2019": "DEEP",
    "q=machine": "",
    "q=computing": "DEEP SHARP Indiana LANG",
    "q=USA": "DEEP",
    "q=U.S.A.": "DEEP",
    "q=usab": "SMOG",
    "q=india": "SHARP",
    "q=C%2B%2B": "LANG",
    "q=c%23": "SHARP",
    "q=AR": "LANG",
    "q=ar": "LANG SMOG Indiana",
    "q=LLM": "DEEP",
    "q=SHA": "SHARP",
    "q=PROGRAMAC%CC%A7A%CC%83O": "LANG",
    "q=2021": "Indiana",
    "q=2020": "DEEP SMOG LANG",
    "from=2021-06-01&until=20210630": "Indiana",
    "from=2020-01-02&until=2020-02-01": "DEEP LANG",
    "until=2018-01-01": "SHARP",
    "open=yes": "CAMP",
    "open=0&country=uk": "CAMP FAIR",
    "country=Japan&country=+Portugal": "LANG",
    "country=Atlantis": "",
    "type=workshop": "SHARP",
    "rank=a*,B": "DEEP",
    "rank=CORE+A*&tag=Big+Models": "DEEP",
    "dblp=deep": "DEEP",
    "tag=none": "",
}


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finding")
    keeper = Keeper(folder / "store")
    with open_writer(keeper.store) as writer:
        for number, record in enumerate(EVENTS):
            put(writer, f"{number}.html", record)
    keeper("export", "--site", folder / "site")
    return keeper


@pytest.fixture(scope="module")
def address(keeper):
    with serving(keeper.store) as endpoint:
        yield endpoint.removesuffix("sparql")


@pytest.fixture
def static(keeper):
    return (keeper.store.parent / "site/index.html").as_uri()


@pytest.fixture(params=["address", "static"])
def site(request):
    return request.getfixturevalue(request.param)


def titles(page):
    return page.locator("#events li:visible h3 a")


def state(page):
    """What the page shows, read in one call because there are many addresses."""
    return page.evaluate("""() => {
        const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.checkVisibility());
        const texts = (selector) => shown(selector).map((node) => node.innerText);
        return {
            titles: texts("#events h3 a"),
            others: texts("#event-count, .timeline a, #show-all"),
            values: [...new FormData(document.getElementById("filters"))],
            controls: shown("#filters [name]").map((control) => control.name),
        };
    }""")


def test_the_server_and_the_static_site_find_what_is_meant(page, address, static):
    for query, expected in FOUND.items():
        page.goto(f"{address}?{query}")
        served = state(page)
        assert {title.split()[0] for title in served["titles"]} == set(expected.split()), query
        page.goto(f"{static}?{query}")
        assert state(page) == served, query


def test_the_area_filter_agrees_with_the_stored_query(keeper):
    queried = keeper.lines("query", "by-area", "--param", "area=computing")
    exported = keeper.lines("export", "--area", "computing")
    assert sorted(row["acronym"] for row in queried) == sorted(row["acronym"] for row in exported) == ["DEEP", "LANG"]


def test_the_controls_show_what_the_address_says(page, site):
    page.goto(f"{site}?country=Portugal&open=0&area=ai&rank=A*")
    expect(page.get_by_label("Country")).to_have_value("PT")
    expect(page.get_by_label("Research area")).to_have_value("Artificial intelligence")
    expect(page.get_by_label("Rank")).to_have_value("A*")
    expect(page.get_by_label("Still open")).not_to_be_checked()


def test_a_box_ticked_by_keyboard_keeps_the_focus_and_back_unticks_it(page, site):
    page.goto(site)
    box = page.get_by_label("Still open")
    box.press("Space")
    expect(titles(page)).to_have_text([f"CAMP {SOON.year}"])
    expect(page.locator("#events li:visible")).to_contain_text("Registration in 1")
    expect(box).to_be_focused()
    assert "open=1" in page.url
    page.go_back()
    expect(titles(page)).to_have_count(len(EVENTS))
    expect(box).not_to_be_checked()
    page.go_forward()
    expect(titles(page)).to_have_count(1)
    expect(box).to_be_checked()


def test_back_undoes_a_search_and_a_chosen_area(page, site):
    page.goto(site)
    page.get_by_text("More filters").click()
    page.get_by_label("Research area").select_option("Machine learning")
    page.get_by_role("button", name="Search").click()
    expect(titles(page)).to_have_text(["DEEP 2019"])
    page.get_by_role("searchbox").press_sequentially("japan")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_count(0)
    page.go_back()
    expect(titles(page)).to_have_text(["DEEP 2019"])
    expect(page.get_by_role("searchbox")).to_have_value("")
    page.go_back()
    expect(titles(page)).to_have_count(len(EVENTS))
    expect(page.get_by_label("Research area")).to_have_value("")


def test_the_static_site_closes_calls_by_the_readers_clock_and_names_a_bad_date(page, static):
    page.clock.install(time=f"{SOON + timedelta(days=2)}T00:00:00Z")
    page.goto(f"{static}?open=1&from=soon")
    expect(page.locator("#event-count")).to_have_text("No events")
    expect(page.get_by_role("alert")).to_contain_text("'from' must be a date")


def test_passages_are_counted_and_lead_to_their_sentence(page, tmp_path):
    for number, acronym in enumerate(("NIB", "INK", "PEN", "WAX")):
        body = "".join(f"<p>A grant pays {acronym} for {thing}." for thing in ("hotels", "trains", "meals"))
        body += f"<p>Write in {'C' if number else 'C++'} only."
        link = f'<link rel="canonical" href="https://{acronym.lower()}.example/">'
        save(tmp_path / f"pages/{acronym}.html", link + front(2027, acronym, acronym.title(), body, menu=""))
    Keeper(tmp_path / "store")("ingest", tmp_path / "pages")
    with serving(tmp_path / "store", env=os.environ | {"ONTOEXTRACT_MODELS": str(tmp_path)}) as endpoint:
        page.goto(endpoint.replace("sparql", "?q=grant"))
        rows = page.locator("#passages li:visible")
        expect(page.locator("#passages h2")).to_contain_text("12 passages")
        expect(page.locator("#passages")).not_to_contain_text("stems")
        expect(rows).to_have_count(10)
        page.get_by_text("2 more").click()
        expect(rows).to_have_count(12)
        sentence = rows.last.locator("p").first.inner_text()
        assert rows.last.get_by_role("link", name=".example").get_attribute("href").endswith(quote(sentence))
        rows.last.get_by_role("link", name="source").click()
        expect(page.locator(":target")).to_contain_text(sentence)
        expect(rows).to_have_count(3)
        page.goto(endpoint.replace("sparql", "?q=C%2B%2B"))
        expect(rows).to_have_count(1)
        expect(rows).to_contain_text("Write in C++ only.")
