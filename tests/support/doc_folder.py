"""The files and sites that the commands in the docs name."""

import json
import shutil
from pathlib import Path

from support import archiving, fern_site
from support.little_web import listing
from support.manual import ROOT
from support.quill_site import Keeper, committee, dates, front, mail, save, save_site
from support.trackers import QUILL_IN_CCF

EVENT_ONTOLOGY = """@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix schema: <https://schema.org/> .
schema:Event a rdfs:Class . schema:Person a rdfs:Class .
schema:startDate schema:domainIncludes schema:Event ; schema:rangeIncludes schema:Date .
schema:birthDate schema:domainIncludes schema:Person ; schema:rangeIncludes schema:Date ."""
LIST = """<title>Upcoming conferences</title><h1>Upcoming conferences</h1><table><tr><th>Event<th>Name<th>When
    <tr><td>QUILL<td>Ink Days<td>14 June 2027<tr><td>NIB<td>Nibs and Quills<td>6 July 2027
    <tr><td>WAX<td>Workshop on Seals<td>9 August 2027</table>"""


def sites(address):
    """Return the pages of the invented hosts, each in a folder of one server."""
    found = json.dumps({"results": [{"url": f"{address}/quill/"}]}).encode()
    return {
        "/quill/": front(menu=""),
        "/quill/cfp": front(menu=""),
        "/fern/2027/": fern_site.page(fern_site.call("April 9")),
        "/society/events": listing(f"{address}/quill/"),
        "/list/": LIST,
        "/search": (200, {}, found),
    }


def fill(folder):
    """Save the files, and make a store with the sample pages, the calls and three corrections."""
    shutil.copytree(ROOT / "examples", folder / "examples")
    (folder / "shapes").symlink_to(ROOT / "shapes")
    calls = save_site(folder / "calls")
    for name in ("quill", "other", "other-quill"):
        save(calls / f"{name}.html", front(menu=""))
    save(calls / "private.eml", mail(4, "5 March"))
    for acronym, subject in {"NIB": "Nib Design", "QS": "Feather Pens"}.items():
        save(
            calls / f"{acronym}.html", front(acronym=acronym, subject=subject, menu="") + committee().split("</nav>")[1]
        )
    namesake = front(subject="Quantum Lattices", menu="").replace("June", "May").replace("Porto, Portugal", "Oslo")
    keeper = Keeper(folder / "ontoextract-store")
    keeper("ingest", folder / "examples/pages", calls)
    keeper("ingest", save(folder / "namesake.html", namesake))
    keeper("correct", "set", "quill-2027", "venue=Old Library", "topics=Sponsors")
    for day in ("03-12", "03-19"):
        keeper("correct", "set", "nib-2027", f"submissionDeadline=2027-{day}")

    save(folder / "pages/prego.txt", "Esse prego é grande.")
    save(folder / "pages/dates.html", dates())
    save(folder / "mine.rq", "SELECT ?name { [] schema:name ?name }")
    save(folder / "their-events.ttl", keeper("export").stdout)
    save(folder / "events.html", LIST)
    save(folder / "schemaorg.ttl", EVENT_ONTOLOGY)
    shutil.copy(ROOT / "benchmarks/drafts/grants.ttl", folder)
    for path in ("quill.yml", "ccf-deadlines/conference/DB/quill.yml", "../ccf-deadlines/conference/DB/quill.yml"):
        save(folder / path, QUILL_IN_CCF + "  rank: {core: A*}\n")
    (folder / "crawl").mkdir()
    (folder / "crawl/a.warc.gz").write_bytes(
        archiving.gzipped([archiving.record("https://a.example/", front().encode())])
    )


def needed_before(block, address):
    """Save what only some blocks may find in the folder, and return the commands that must come before this one."""
    if "ontoextract watch" in block:
        for path in ("watch.yml", "lab/watch.yml"):
            save(Path(path), f"series: [{{acronym: FERN, url: '{address}/fern/2027/'}}]")
    if "restored-store" in block:
        shutil.copy("ontoextract-store/ledger.sqlite", "backup.sqlite")
    if "labelled/" in block:
        label = {"amount": [5000]} if "grants" in block else {"submissionDeadline": ["2027-03-05"]}
        save(Path("labelled/labels.jsonl"), "".join(json.dumps({"file": f"{n}.html", **label}) + "\n" for n in "abcd"))
        for name in "abcd":
            save(Path(f"labelled/{name}.html"), front(body="<p>Papers due: 5 March 2027<p>The award is $5,000."))
    made = {"jobs": "ontoextract domain new jobs", "mine": "ontoextract domain new mine --extend science"}
    words = block.replace("/", " ").split()
    return [command for name, command in made.items() if name in words and command not in block]
