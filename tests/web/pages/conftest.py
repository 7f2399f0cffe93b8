from datetime import date

import httpx
import pytest
from support.quill_site import Keeper, committee, dates, front, mail, save
from support.running import serving

from ontoextract.domain.folders import SHIPPED

NEXT_YEAR = date.today().year + 1
HOSTILE = "Ink &lt;/script&gt;&lt;img src=x onerror=alert(1)&gt; flow"


@pytest.fixture(scope="session")
def published(tmp_path_factory):
    """An open call whose deadline has moved, a closed one, and one that was merged away."""
    folder = tmp_path_factory.mktemp("published")
    keeper, contact = Keeper(folder / ".store"), "<p>Ask chair@quill.example."
    save(folder / "site/index.html", front(NEXT_YEAR).replace("Ink flow", HOSTILE))
    save(folder / "site/committee.html", committee())
    save(folder / "site/dates.html", dates("5 March", NEXT_YEAR, contact).replace("20 April", "20 May"))
    old = front(2020, "NIB", "Nib Design", "<p>Paper submission deadline: 1 March 2020", menu="")
    save(folder / "old.html", old.replace("Porto, Portugal", "Oslo, Norway").replace("Feather care", "Steel"))
    save(folder / "twin.eml", mail(2, "1 March", "PEN", "Pens").replace("2027", "2020"))
    keeper("ingest", folder, "--base", "https://events.example/graph/")
    keeper(
        "ingest", save(folder / "site/dates.html", dates("19 April", NEXT_YEAR, contact).replace("20 April", "20 May"))
    )
    keeper("correct", "merge", "nib-2020", "pen-2020", "--note", "One event")
    keeper("correct", "remove", "nib-2020", "topics=Steel")
    keeper("settings", "title=Ink <deadlines>", "publisher=The Ink Society", "license=https://licence.example/by")
    return keeper


@pytest.fixture(scope="session")
def address(published):
    with serving(published.store) as endpoint:
        yield endpoint.removesuffix("sparql")


@pytest.fixture(scope="session")
def client(address):
    with httpx.Client(base_url=address, timeout=30) as client:
        yield client


@pytest.fixture(scope="session")
def quill():
    return f"event/quill-{NEXT_YEAR}"


@pytest.fixture(scope="session")
def connected(tmp_path_factory):
    """Two editions that share people, a host with its workshop, and a page that keeps its preview's address."""
    folder = tmp_path_factory.mktemp("connected")
    keeper = Keeper(folder / ".store")
    for year, town, address, people in (
        (2026, "Oslo, Norway", "http://localhost:4000/", "Bo Wren, Feather College"),
        (2027, "Porto, Portugal", "https://quill.example/2027/", "Bo Wren, Parchment Institute"),
    ):
        body = f"""<link rel="canonical" href="{address}">
            <h2>Important dates</h2>
            <ul><li>Paper submission: 5 December {year - 1}<li>Notification: 20 March {year}</ul>
            <h2>Program Committee</h2><ul><li>Ada Reed, University of Vellum<li>{people}<li>Cy Lark, Ink Labs</ul>"""
        save(folder / f"{year}/index.html", front(year, body=body, menu="").replace("Porto, Portugal", town))
    keeper("ingest", folder / "2026", folder / "2027", SHIPPED / "examples" / "pages")
    keeper("correct", "set", "quill-2027", "editionNumber=2")
    return keeper


@pytest.fixture(scope="session")
def connected_address(connected):
    with serving(connected.store, "--show-saved-pages") as endpoint:
        yield endpoint.removesuffix("sparql")


@pytest.fixture(scope="session")
def connected_export(connected):
    folder = connected.store.parent / "public"
    connected("export", "--site", folder)
    return folder
