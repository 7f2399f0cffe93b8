import re
import subprocess
from datetime import date

import pytest
from support.quill_site import Keeper, dates, front, save
from support.running import COMMAND

YEAR = date.today().year + 1
MARKUP = "&lt;img src=x onerror=alert(1)&gt;"


@pytest.fixture(scope="session")
def disputed(tmp_path_factory):
    """An event whose pages disagree on its deadline, its days and its place, and twins with no deadline."""
    folder = tmp_path_factory.mktemp("disputed")
    keeper = Keeper(folder / ".store")
    save(folder / "site/index.html", front(YEAR))
    aside = f"(AoE)<li>See {MARKUP} or ask chair@quill.example."
    save(folder / "site/dates.html", dates("5 March", YEAR).replace("(AoE)", aside))
    call = front(YEAR, body=f"<p>Paper submission deadline: 12 March {YEAR} (UTC)")
    save(folder / "site/call.html", call.replace("14-17 June", "18-21 June").replace("Porto", "Braga"))
    for acronym in ("WAX", "SEAL"):
        save(folder / f"other/{acronym}.html", front(YEAR, acronym, "Wax Seals", menu="").replace("June", "August"))
    keeper("ingest", folder / "site", folder / "other")
    return keeper


@pytest.fixture(scope="session")
def review_url(disputed):
    command = [*COMMAND, "review", "--serve", "--all", "--port", "0", "--store", str(disputed.store)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(filter(None, (re.search(r"http://\S+", line) for line in server.stderr)))[0]
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def address(review_url):
    return review_url.partition("#")[0]


@pytest.fixture
def keeper(disputed):
    """The served store. What a test corrects is undone after it."""
    yield disputed
    for correction in reversed(disputed.lines("correct", "list")):
        if not correction.get("undone"):
            disputed("correct", "undo", correction["id"])
