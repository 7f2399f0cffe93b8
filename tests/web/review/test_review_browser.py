"""The review queue in a real browser."""

import pytest
from playwright.sync_api import expect
from support.accessibility import needs_axe, serious_faults

from ontoextract.store.writer import open_writer


@pytest.fixture
def desk(page, review_url, keeper):
    page.goto(review_url)
    expect(page.get_by_role("heading")).to_be_visible(timeout=30_000)
    return page


def open_card(desk, name, record="quill"):
    desk.get_by_role("navigation").get_by_role("button", name=f"{name} {record}").first.click()
    expect(desk.get_by_role("heading")).to_contain_text(name)


def saved(desk, status="all saved"):
    expect(desk.get_by_role("status")).to_contain_text(status, timeout=30_000)


def record(keeper, acronym="QUILL"):
    return next(record for record in keeper.lines("export") if record["acronym"] == acronym)


@needs_axe
def test_axe_finds_no_serious_fault_on_any_card(desk):
    for entry in desk.get_by_role("navigation").get_by_role("button").all():
        entry.click()
        expect(entry.locator("..")).to_have_attribute("aria-current", "true")
        assert serious_faults(desk) == []


def test_one_key_confirms_picks_a_rival_removes_or_undoes(desk, keeper):
    before = record(keeper)
    open_card(desk, "Submission deadline")
    expect(desk.locator("mark")).to_have_count(2)
    expect(desk.locator("#card")).to_contain_text("See <img src=x onerror=alert(1)> or ask [mail address]")
    desk.keyboard.press("Enter")
    expect(desk.locator("#last")).to_contain_text("Submission deadline · Confirmed")
    expect(desk.locator("#card")).not_to_contain_text("5 March")
    open_card(desk, "Start date")
    desk.keyboard.press("1")
    open_card(desk, "Location")
    desk.keyboard.press("x")
    saved(desk)
    after = record(keeper)
    assert "checked" in after["evidence"]["submissionDeadline"]
    assert {before["startDate"][5:], after["startDate"][5:]} == {"06-14", "06-18"}
    assert {before["endDate"][5:], after["endDate"][5:]} == {"06-17", "06-21"}
    assert "city" not in after
    open_card(desk, "Location")
    desk.keyboard.type("uuu")
    saved(desk)
    assert record(keeper) == before


def test_a_rejected_value_comes_back_with_its_reason_and_what_was_typed(desk, keeper):
    day = record(keeper)["submissionDeadline"][:5] + "03-26"
    open_card(desk, "Submission deadline")
    desk.keyboard.type("esoon, u\n")
    saved(desk, "1 not saved")
    open_card(desk, "Submission deadline")
    expect(desk.get_by_role("alert")).to_be_visible()
    expect(desk.get_by_label("Date", exact=True)).to_have_value("soon, u")
    desk.keyboard.type(day + "\n")
    saved(desk)
    assert record(keeper)["submissionDeadline"] == day


def test_a_missing_deadline_can_be_typed(desk, keeper):
    day = record(keeper)["submissionDeadline"]
    open_card(desk, "Submission deadline", "wax")
    desk.keyboard.type(f"e{day}\n")
    saved(desk)
    assert record(keeper, "WAX")["submissionDeadline"] == day


def test_twins_are_merged_with_one_key(desk, keeper):
    open_card(desk, "Twin", "")
    expect(desk.locator(".choice")).to_contain_text(["Wax Seals", "Wax Seals"])
    desk.keyboard.press("m")
    saved(desk)
    assert len(keeper.lines("export")) == 2


def test_decisions_wait_in_order_while_another_process_writes(desk, keeper):
    open_card(desk, "Submission deadline")
    before = len(keeper.lines("correct", "list"))
    with open_writer(keeper.store):
        desk.keyboard.type("1u\n")
        saved(desk, "3 waiting: another process is writing")
    saved(desk)
    made = keeper.lines("correct", "list")[before:]
    assert [(row["action"], bool(row.get("undone"))) for row in made] == [("set", True), ("check", False)]


def test_without_the_token_the_page_says_what_to_do(page):
    page.goto("")
    expect(page.get_by_role("alert")).to_contain_text("open the address")


def test_the_queue_fits_a_phone(desk):
    desk.set_viewport_size({"width": 340, "height": 700})
    assert desk.locator("html").evaluate("html => html.scrollWidth") == 340
