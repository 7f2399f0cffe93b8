"""The pages in a real browser."""

import pytest
from playwright.sync_api import expect


def titles(page):
    return page.locator("#events li:visible h3 a")


def test_search(page, quill):
    page.goto("")
    expect(titles(page)).to_contain_text(["QUILL", "NIB"])
    page.get_by_role("searchbox").fill("norw")
    page.keyboard.press("Enter")
    expect(titles(page)).to_have_text(["NIB 2020"])
    page.get_by_role("searchbox").fill('"><script>prompt(1)</script>')
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("No events")


def test_filters_and_their_calendar(page):
    page.goto("")
    page.get_by_label("Still open").click()
    expect(titles(page)).to_have_count(1)
    expect(page.locator(".subscription [data-file]")).to_have_attribute("href", "./deadlines.ics?open=1")
    expect(page.locator(".timeline .dot.submission title")).to_contain_text("19 Apr")
    page.get_by_role("link", name="Show all").click()
    page.get_by_text("More filters").click()
    page.get_by_label("Country").select_option("Norway")
    page.get_by_label("Topic").fill("nib")
    page.get_by_label("Held until").fill("2020-12-31")
    page.get_by_role("button", name="Apply").click()
    expect(titles(page)).to_have_text(["NIB 2020"])


def test_a_quote_opens_by_keyboard_within_its_text(page, quill):
    page.goto(quill)
    row = page.locator("#deadlines li").first
    expect(row.locator("mark")).to_be_hidden()
    row.get_by_label("Quote for Submission").press("Enter")
    expect(row.locator("mark")).to_be_visible()
    expect(row.locator("mark")).to_contain_text("Paper submission: 19 April")
    expect(row.locator("blockquote")).to_contain_text("Notification: 20 May")
    expect(page.locator("del")).to_contain_text("-03-05 AoE")


def test_the_countdown_runs_on_the_readers_clock_and_in_their_zone(page, quill):
    page.clock.install(time=f"{quill[-4:]}-04-20T09:29:00Z")
    page.goto(quill)
    row = page.locator("#deadlines li").first
    expect(row.locator("time")).to_contain_text("AoE")
    expect(row).to_contain_text("your time: 20 Apr, 20:59")
    expect(row.locator(".countdown")).to_have_text("in 2 h 30 min")
    page.clock.fast_forward("03:00:00")
    expect(row.locator(".countdown")).to_have_text("passed")


def test_a_deadline_with_no_zone_has_passed_only_when_its_day_has_ended_everywhere(page):
    page.clock.install(time="2020-03-01T14:00:00Z")  # 23:00 in Tokyo
    page.goto("event/nib-2020")
    countdown = page.locator("#deadlines li .countdown").first
    expect(countdown).to_have_text("today")
    page.clock.fast_forward("21:00:00")
    expect(countdown).to_have_text("may have closed")
    page.clock.fast_forward("02:00:00")
    expect(countdown).to_have_text("passed")


@pytest.mark.parametrize("path", ["", "event/nib-2020", "query?example=events", "place/porto-pt", "about"])
def test_nothing_is_wider_than_a_phone(page, path):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto(path)
    assert page.locator("html").evaluate("html => html.scrollWidth") == 340


def test_the_static_site_searches_in_the_browser(page, published, tmp_path):
    published("export", "--site", tmp_path)
    page.goto((tmp_path / "index.html").as_uri())
    page.get_by_role("searchbox").fill("oslo")
    expect(titles(page)).to_have_text(["NIB 2020"])
