"""An invented series' site: this year's conference at the top, the workshops that it hosts, and earlier editions."""

import csv

from support.quill_site import save

ADDRESS = "https://fern.example/"
NAME = "International Conference on Forest Edge Radio Networks"
INVITATION = "<p>We invite original papers on radio networks in woodland. Submissions are reviewed by the committee."
TOWNS = {2025: "Porto, Portugal", 2026: "Oulu, Finland", 2027: "Tartu, Estonia"}


def page(body="", year=2027, links=()):
    """A page under the conference's banner."""
    menu = " ".join(f'<a href="{link}">{link.partition(".")[0].replace("/", " ") or "Home"}</a>' for link in links)
    return f"""<!doctype html><html lang="en"><title>{NAME} (FERN {year})</title><nav>{menu}</nav>
        <h1>FERN {year}</h1><h2>{NAME}</h2><p>September 14-16, {year}, {TOWNS[year]}</p>{body}"""


def call(due, year=2027):
    return f"""{INVITATION}<h2>Important Dates</h2>
        <ul><li>Paper submission: {due}, {year}<li>Notification to authors: July 2, {year}</ul>"""


def workshop(acronym, subject, due):
    return f"""<!doctype html><html lang="en"><title>{acronym} 2027: Workshop on {subject}</title>
        <h1>{acronym} 2027: Workshop on {subject}</h1><p>September 13, 2027</p>{call(due)}"""


MENU = ("cfp.html", "call-for-industry.html", "workshops/moss.html", "workshops/bark/", "2026/", "2025/")
INDUSTRY = f"""<!doctype html><html lang="en"><title>Industry Track | FERN 2027</title><h1>Industry Track</h1>
    <h2>Call for papers</h2>{INVITATION}<h2>Topics</h2><ul><li>Masts<li>Batteries<li>Weatherproof cases</ul>"""
PAGES = {
    "index.html": page(INVITATION, links=MENU),
    "cfp.html": page("<h2>Call for Papers</h2>" + call("April 9"), links=["./"]),
    "call-for-industry.html": INDUSTRY,
    "workshops/moss.html": workshop("MOSS", "Mesh Operating Systems in Schools", "May 21"),
    "workshops/bark/index.html": workshop("BARK", "Battery Aware Radio Kits", "May 28"),
    "2026/index.html": page(call("April 3", 2026), 2026, links=["cfp.html"]),
    "2026/cfp.html": page("<h2>Call for Papers</h2>" + call("March 28", 2025), 2025),
    "2025/index.html": page(call("April 4", 2025), 2025),
}


def ingest_site(keeper, folder, pages, address=ADDRESS):
    """Save the pages, and ingest them in this order as if they had been fetched from below the address."""
    rows = [(save(folder / name, text), address + name, "2027-01-01") for name, text in pages.items()]
    with (folder / "manifest.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("file", "url", "retrieved"), *rows])
    keeper("ingest", "--manifest", folder / "manifest.csv")
