import asyncio
import json
from datetime import date

import pytest
from support.little_web import listing, redirect
from support.quill_site import front

from ontoextract import OntoextractError, Store
from ontoextract.crawl.refresh_schedule import next_year_url

YEAR = date.today().year


def call(year, acronym, due="5 March"):
    return front(year, acronym, acronym * 2, f"<p>Paper submission deadline: {due} {year}", menu="")


def test_the_nearest_deadline_goes_first_and_what_is_over_rarely(web, run, keeper):
    web.pages = {"/far": call(YEAR + 2, "FAR"), "/near/": call(YEAR + 1, "NEAR"), "/over": call(YEAR - 2, "OVER")}
    web.pages |= {"/": listing("/over", "/far", "/near", "/gone"), "/near": redirect("/near/", 301)}
    run("crawl", web.address)
    web.requests.clear()
    assert "Nothing has changed" in run("refresh").stderr
    assert web.asked() == ["/near/", "/far", "/"]
    assert {request.status for request in web.requests[1:]} == {304}

    web.pages |= {"/near/": call(YEAR + 1, "NEAR", "19 March"), "/far": (500, {}, b""), "/new": call(YEAR + 1, "NEW")}
    web.pages["/"] = listing("/over", "/far", "/near", "/new")
    changes = [json.loads(line) for line in run("refresh", "--format", "jsonl").stdout.splitlines()]
    assert [(row["change"], row.get("new")) for row in changes] == [("changed", f"{YEAR + 1}-03-19"), ("new", None)]
    assert f"far-{YEAR + 2}" in keeper.events()
    assert "/over" not in web.asked()
    run("refresh", "--all")
    assert {"/over", "/gone", "/near"} < set(web.asked())


@pytest.mark.parametrize(("command", "status"), [("crawl", 302), ("crawl", 307), ("ingest", 302)])
def test_a_temporary_redirect_is_asked_again(web, run, keeper, command, status):
    web.pages = {"/": redirect("/old", status), "/old": call(YEAR - 2, "OLD"), "/new": call(YEAR + 1, "NEAR")}
    (run if command == "crawl" else keeper)(command, web.address)
    web.pages["/"] = redirect("/new", status)
    run("refresh")
    assert f"near-{YEAR + 1}" in keeper.events()


def test_the_next_edition_is_looked_for_once_at_the_obvious_address(web, run, keeper):
    web.pages = {"/quill2020/": call(2020, "QUILL"), "/quill2021/": call(2021, "QUILL")}
    keeper("ingest", f"{web.address}/quill2020/")
    assert "event/quill-2021" in run("refresh").stdout
    for _ in range(2):
        run("refresh")
    assert web.asked() == ["/quill2020/", "/quill2021/", "/quill2022/"]


@pytest.mark.parametrize(
    ("url", "guess"),
    [
        ("https://2027.quill.example:2027/2027/", "https://2028.quill.example:2027/2028/"),
        ("https://uni.example/quill-27/cfp", "https://uni.example/quill-28/cfp"),
        ("http://127.0.0.27/room/27/p120274", None),
    ],
)
def test_the_obvious_address(url, guess):
    assert next_year_url(url, 2027) == guess


def test_an_etag_outside_ascii_does_not_fail_a_refresh(web, run):
    web.pages = {"/": (200, {"ETag": '"café"'}, call(YEAR + 1, "NEAR").encode())}
    run("crawl", web.address)
    assert "1 unchanged" in run("refresh").stderr


def test_code_in_an_event_loop_is_told_to_crawl_in_a_thread(web, tmp_path):
    async def notebook_cell(store):
        with pytest.raises(OntoextractError, match="to_thread"):
            store.crawl(web.address, delay=0)
        return await asyncio.to_thread(store.crawl, web.address, delay=0)

    web.pages = {"/": call(YEAR + 1, "NEAR")}
    assert asyncio.run(notebook_cell(Store(tmp_path / "store"))).records == 1
