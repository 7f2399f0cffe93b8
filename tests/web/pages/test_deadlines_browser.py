"""An event's deadlines, their quotes and the subscription to them, in a real browser."""

from datetime import date, timedelta
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
import vobject
from playwright.sync_api import expect
from support.quill_site import Keeper, front, save
from support.running import serving

TIDE = Path(__file__).parents[3] / "examples/pages/tide-2027.html"
YEAR = date.today().year + 1
BASE = "https://events.example/graph/"


@pytest.fixture(scope="module")
def keeper(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deadlines")
    closed = date.today() - timedelta(days=10)
    calls = {
        "NIB": f"<p>NIB {YEAR} has been cancelled.<p>Paper submission deadline: 1 March {YEAR}",
        "PEN": f"<ul><li>Paper submission: {closed:%d %B %Y}<li>Notification: 20 April {YEAR}</ul>",
        "DIP": f"<ul><li>Workshop proposals due: 1 February {YEAR}<li>Paper submission: 1 April {YEAR}</ul>",
        "INK": f"""<h2>Important dates</h2><ul><li>Abstract submission: 5 March {YEAR}, 09:00 PST
            <li>Paper submission: 5 March {YEAR}, 23:00 JST</ul>""",
    }
    pages = [save(folder / f"{name}.html", front(YEAR, name, f"{name}s", body, "")) for name, body in calls.items()]
    keeper = Keeper(folder / ".store")
    keeper("ingest", TIDE, *pages, "--base", BASE)
    return keeper


@pytest.fixture(scope="module")
def address(keeper):
    with serving(keeper.store) as endpoint:
        yield endpoint.removesuffix("sparql")


def open_quote(page, title):
    page.get_by_label(f"Quote for {title}", exact=True).click()
    return page.locator("details[open] blockquote")


def open_subscription(page):
    page.get_by_text("Subscribe in your calendar").click()
    return page.get_by_label("Address of the calendar")


def fetch_calendar(field):
    return vobject.readOne(httpx.get(field.input_value(), timeout=30).text, validate=True)


def test_a_quote_shows_the_strike_and_marks_only_the_date_in_force(page):
    page.goto("event/tide-2027")
    quote = open_quote(page, "Submission")
    expect(quote.locator("s")).to_have_text("19 March 2027")
    expect(quote.locator("mark")).to_have_text(["Research papers", "Submission", "26 March 2027"])
    page.locator("details[open]").get_by_role("link", name="all values from this source").click()
    expect(page.locator("q s").first).to_have_text("19 March 2027")


def test_a_quote_of_many_rows_marks_one_value_with_its_labels(page):
    page.goto("event/tide-2027")
    marks = open_quote(page, "Camera-ready").locator("mark")
    expect(marks).to_have_text(["Research papers", "Camera-ready copy 11 June 2027"])


def test_the_main_track_stands_above_the_others(page):
    page.goto("event/tide-2027")
    expect(page.locator("#deadlines h3")).to_have_text(["Main track", "Other tracks"])
    expect(page.locator(".main-track b")).to_have_text(["Abstract", "Submission", "Notification", "Camera-ready"])
    expect(page.locator(".other-tracks b")).to_contain_text(["Posters"] * 3)


def test_the_list_shows_the_main_track_behind_an_earlier_one(page):
    page.goto("?q=DIP")
    expect(page.locator(".due time")).to_contain_text(["1 Feb", "1 Apr"])
    expect(page.locator(".main-deadline")).to_contain_text("Main track: Submission")
    expect(page.locator(".timeline .other-track title")).to_contain_text(["1 Feb"])


def test_deadlines_of_one_day_are_in_the_order_of_their_instants(page):
    page.goto(f"event/ink-{YEAR}")
    expect(page.locator("#deadlines time")).to_contain_text(["23:00", "09:00"])
    expect(page.locator("#deadlines h3")).to_have_count(0)


def test_a_cancelled_event_does_not_count_down(page):
    page.goto(f"event/nib-{YEAR}")
    expect(page.locator("#deadlines li")).to_contain_text(["cancelled"])
    expect(page.locator(".countdown")).to_have_count(0)


def test_subscribing_to_an_event(page, address):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.goto("event/tide-2027")
    field, expected = open_subscription(page), f"{address}deadlines.ics?event=event%2Ftide-2027"
    expect(field).to_have_value(expected)
    webcal = expected.replace("http:", "webcal:")
    expect(page.get_by_role("link", name="webcal")).to_have_attribute("href", webcal)
    google = urlsplit(page.get_by_role("link", name="Google Calendar").get_attribute("href"))
    assert (google.netloc, parse_qs(google.query)) == ("calendar.google.com", {"cid": [webcal]})
    page.get_by_role("button", name="Copy").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == expected
    assert fetch_calendar(field).x_wr_calname.value == "Calls for papers: TIDE 2027"


def test_the_subscription_follows_the_filters_and_outlasts_a_call(page, address):
    page.goto("")
    page.get_by_label("Still open").click()
    expect(page.locator("#events").get_by_role("link", name=f"PEN {YEAR}")).to_be_hidden()
    field = open_subscription(page)
    expect(field).to_have_value(f"{address}deadlines.ics?open=1")
    calendar = fetch_calendar(field)
    assert calendar.x_wr_calname.value == "Calls for papers: still open"
    assert {f"PEN {YEAR}", f"PEN {YEAR}: Notification"} <= {entry.summary.value for entry in calendar.vevent_list}
    page.go_back()
    expect(field).to_have_value(f"{address}deadlines.ics")
    page.goto("?area=Databases&country=Norway")
    name = fetch_calendar(open_subscription(page)).x_wr_calname.value
    assert name == "Calls for papers: Databases · Norway"


def test_without_scripts_the_address_is_under_the_base(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{address}?country=PT")
        expect(open_subscription(page)).to_have_value(f"{BASE}deadlines.ics?country=PT")
        expect(page.get_by_role("button", name="Copy")).to_be_hidden()


def test_a_static_site_offers_its_one_calendar(page, keeper, tmp_path):
    keeper("export", "--site", tmp_path)
    page.set_viewport_size({"width": 340, "height": 700})
    for path in ("index.html", "event/tide-2027/index.html"):
        page.goto((tmp_path / path).as_uri())
        expect(open_subscription(page)).to_have_value(f"{BASE}deadlines.ics")
        expect(page.get_by_text("It has none for a filter")).to_be_visible()
        assert page.locator("html").evaluate("html => html.scrollWidth") == 340
