from datetime import date

import httpx
import pytest
from support.quill_site import Keeper, committee, dates, front, mail, save
from support.running import serving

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
