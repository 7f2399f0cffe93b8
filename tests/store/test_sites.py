"""Whole sites, from real files to the exported events."""

import pytest
from support.fern_site import ADDRESS, INVITATION, NAME, PAGES, call, ingest_site, page
from support.little_web import hosting
from support.quill_site import BASE, Keeper, save, save_site

from ontoextract.store.entities.grouping import Grouping
from ontoextract.store.entities.members import open_members
from ontoextract.store.reader import open_ledger

TARTU = "Tartu, Estonia"
EVENTS = {
    "fern-2027": (NAME, None, "2027-04-09", ""),
    "fern-2026": (NAME, None, "2026-04-03", "2026/"),
    "fern-2025": (NAME, None, "2025-04-04", "2025/"),
    "moss-2027": ("Workshop on Mesh Operating Systems in Schools", "FERN", "2027-05-21", "workshops/moss.html"),
    "bark-2027": ("Workshop on Battery Aware Radio Kits", "FERN", "2027-05-28", "workshops/bark/"),
}


def outline(keeper, address=ADDRESS):
    return {
        path: (event["name"], event.get("partOf"), event["submissionDeadline"], event["homePage"].removeprefix(address))
        for path, event in keeper.events().items()
    }


def ingest_files(keeper, folder, **pages):
    keeper("ingest", *(save(folder / f"{name}.html", text) for name, text in pages.items()))
    return keeper.events()


@pytest.mark.parametrize("order", [list, reversed])
def test_a_site_gives_each_edition_and_each_workshop_once(keeper, tmp_path, order):
    ingest_site(keeper, tmp_path, dict(order(PAGES.items())))
    assert outline(keeper) == EVENTS
    moss = keeper.events()["moss-2027"]
    assert (moss["city"], "FERN 2027" in moss["evidence"]["partOf"]["quote"]) == ("Tartu", True)
    links = {(triple.split()[0], triple.split()[2]) for triple in keeper.triples() if "#partOf>" in triple}
    assert links == {(f"<{BASE}event/{guest}-2027>", f"<{BASE}event/fern-2027>") for guest in ("moss", "bark")}


def test_crawling_gives_the_same_events_as_ingesting(keeper, tmp_path):
    with hosting() as host:
        host.pages = {f"/{name}": text for name, text in PAGES.items()}
        host.pages |= {path.removesuffix("index.html"): text for path, text in host.pages.items()}
        keeper("crawl", *(f"{host.address}/{folder}" for folder in ("", "2026/", "2025/")), "--delay", 0)
    ingest_site(ingested := Keeper(tmp_path / "ingested"), tmp_path, PAGES, f"{host.address}/")
    assert outline(keeper, f"{host.address}/") == EVENTS
    assert keeper.events() == ingested.events()


def test_a_workshop_follows_its_hosts_front_page_and_is_alone_without_it(keeper, tmp_path):
    ingest_site(keeper, tmp_path, {name: PAGES[name] for name in ("workshops/moss.html", "index.html")})
    keeper("ingest", save(tmp_path / "index.html", PAGES["index.html"].replace(TARTU, "Vigo, Spain"), day=2))
    assert keeper.events()["moss-2027"]["city"] == "Vigo"
    keeper("forget", tmp_path / "index.html")
    assert not {"partOf", "city"} & keeper.event().keys()


def test_merges_and_splits_outrank_the_site(keeper, tmp_path):
    ingest_site(keeper, tmp_path, PAGES)
    keeper("correct", "merge", "fern-2027", "moss-2027")
    keeper("correct", "split", "fern-2027", tmp_path / "call-for-industry.html")
    keeper("rebuild", "--all")
    events = keeper.events()
    assert "moss-2027" not in events
    assert (events["fern-2027"]["name"], "partOf" in events["fern-2027"]) == (NAME, False)
    assert [path for path, event in events.items() if "Masts" in event.get("topics", ())] not in ([], ["fern-2027"])
    for number in (2, 1):
        keeper("correct", "undo", number)
    assert outline(keeper) == EVENTS


def test_the_reasons_for_a_stored_event_are_computed_again(keeper, tmp_path):
    ingest_site(keeper, tmp_path, PAGES)
    with open_ledger(keeper.store) as ledger:
        grouping = Grouping(open_members(ledger, "science"))
        (moss,) = grouping.reasons("event/moss-2027").site_joins
        _, stale = grouping.reasons("event/fern-2026").site_joins
    assert moss.parent_front.location.addresses == ["fern.example"]
    assert [(answer.question, answer.is_yes) for answer in moss.answers] == [
        ("anotherEntity", True),
        ("isHosted", True),
    ]
    assert "own-acronym" in dict(moss.answers[0].reasons)
    assert (stale.answers[0].question, stale.answers[0].is_yes) == ("anotherEdition", False)
    assert stale.answers[0].score == pytest.approx(sum(weight for _, weight in stale.answers[0].reasons))


def test_saved_files_have_no_home_page(keeper, tmp_path):
    keeper("ingest", save_site(tmp_path / "site"))
    assert "homePage" not in keeper.event()


def test_a_workshop_under_its_hosts_banner_is_an_event_of_its_own(keeper, tmp_path):
    body = f"""<h2>Workshop on Teaching Mesh Operating Systems</h2><p>In its fourth edition, MOSS 2027 will be held in
        Tartu alongside the {NAME} (FERN). We invite papers on teaching.</p>{call("May 21")}"""
    menu = ["index.html", "moss.html"]
    events = ingest_files(keeper, tmp_path, index=page(call("April 9"), links=menu), moss=page(body, links=menu))
    found = {path: (event.get("partOf"), event["submissionDeadline"]) for path, event in events.items()}
    assert found == {"fern-2027": (None, "2027-04-09"), "moss-2027": ("FERN", "2027-05-21")}


def test_a_page_that_is_named_for_a_part_of_the_event_makes_no_event(keeper, tmp_path):
    sidebar = "<aside><h3>Important Dates</h3><p>Full Paper Submission: April 9, 2027</aside>"
    doctoral = f"""<title>Call for Doctoral Symposium</title><nav><a href="index.html">Home</a></nav>
        <p>14th - 16th September 2027</p><h1>DOCTORAL SYMPOSIUM</h1>{INVITATION}{sidebar}"""
    events = ingest_files(keeper, tmp_path, index=page(INVITATION + sidebar), doctoral=doctoral)
    assert [(event["type"], event["name"]) for event in events.values()] == [("Conference", NAME)]


def test_another_events_page_beside_the_front_page_keeps_its_own_year(keeper, tmp_path):
    task = f"""<title>MOS 2027 Shared Task</title><nav><a href="index.html">FERN 2025</a></nav>
        <h1>MOS 2027 Shared Task on Bark Retrieval</h1><p>November 15-16, 2027</p>{call("June 30")}"""
    events = ingest_files(keeper, tmp_path, index=page(call("March 28", 2025), 2025, ["t.html"]), t=task)
    found = {path: (event.get("partOf"), event["submissionDeadline"]) for path, event in events.items()}
    assert found == {"fern-2025": (None, "2025-03-28"), "mos-2027": (None, "2027-06-30")}


def test_a_list_of_editions_adds_no_twin_however_it_names_them(keeper, tmp_path):
    towns = {2027: TARTU, 2026: "Oulu, Finland", 2025: "Porto, Portugal", 2024: "Graz, Austria", 2023: "Lund, Sweden"}
    items = "".join(
        f'<li><a href="{year}/index.html">FERN {year}</a>: Joint Workshop of BOGS and FERN, 14 September {year}, {town}'
        for year, town in towns.items()
    )
    save(tmp_path / "site/index.html", f"<title>FERN workshops</title><h1>FERN workshop series</h1><ul>{items}</ul>")
    save(tmp_path / "site/2027/index.html", page(call("June 11")))
    keeper("ingest", tmp_path / "site")
    events = keeper.events()
    assert sorted(event["year"] for event in events.values()) == sorted(towns)
    assert events["fern-2027"]["name"] == NAME


def test_an_event_that_moves_its_days_and_its_town_is_still_one(keeper, tmp_path):
    for day, when_and_where in enumerate(["14-17 June 2027, Porto, Portugal", "6-9 September 2027, Vigo, Spain"], 1):
        text = f"""From: chair@nib.example\nSubject: NIB 2027\nDate: {day} Dec 2026 10:00:00 +0000\n
NIB 2027: Workshop on Nib Design\n{when_and_where}\n\nWe invite papers.\n\nPaper submission deadline: 5 March 2027\n"""
        keeper("ingest", save(tmp_path / f"{day}.eml", text))
    event = keeper.event()
    assert (event["startDate"], event["endDate"], event["city"]) == ("2027-09-06", "2027-09-09", "Vigo")
    moves = {(change.get("old"), change.get("new")) for change in keeper.lines("changes")}
    assert {("2027-06-14", "2027-09-06"), ("Porto, PT", "Vigo, ES")} <= moves
