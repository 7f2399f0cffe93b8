"""Record what the installed release stores and offers, as fixtures for tests/compatibility.

python scripts/freeze_release.py tests/compatibility/0.1

Run it once for a release, and never again for the same one: later releases are tested against its output.
"""

import inspect
import json
import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import httpx

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests"))

from support import interface  # noqa: E402
from support.little_web import hosting, listing  # noqa: E402
from support.quill_site import dates, front, mail, save, save_site  # noqa: E402
from support.running import serving  # noqa: E402

import ontoextract  # noqa: E402

WORK = Path("/tmp/ontoextract-release")
"""The ledger records absolute paths, so they are kept free of a user's name."""
READING_COMMANDS = [
    "export --format nquads",
    "export --format jsonl",
    "changes --format jsonl",
    "review --format jsonl",
    "correct list --format jsonl",
    "addresses --format jsonl",
    "search --list --format jsonl",
    "settings",
    "export --format ics",
]
ROUTES = """/ /healthz /about /query /queries /queries/events /sparql?query=ASK{} /passages?q=papers /deadlines.ics
    /changes.atom /.well-known/void /ontology/science /dump.ttl /dump.nt /dump.nq /event/quill-2027
    /event/quill-2027.html /event/quill-2027.ttl /event/quill-2027.jsonld /event/quill-2027.nt /event/quill-2027.rdf
    /event/quill-2027/submission /series/quill /place/porto-pt /topic/ink-flow /event/qs-2027 /correction/1 /search/1
    /?q=quill&topic=ink&country=PT&type=Conference&from=2027-01-01&until=2027-12-31&open=1
    /deadlines.ics?event=event/quill-2027"""


def run(*arguments: object) -> str:
    command = [sys.executable, "-m", "ontoextract", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, cwd=WORK).stdout


def make_store() -> None:
    """Make a store that uses every table of the ledger."""
    site = save_site(WORK / "site")
    other = save(WORK / "qs.eml", mail(4, "5 March", "QS", "Quill Science"))
    run("ingest", site, other, save(WORK / "call.eml", mail(3, "1 March")), "--base", "https://events.example/")
    run("ingest", shutil.copytree(ROOT / "examples/pages", WORK / "pages"))
    run("ingest", shutil.copy(ROOT / "tests/science/cases/pages/impossible-date.html", WORK))
    run("ingest", save(site / "dates.html", dates("19 March"), day=9))
    run("correct", "set", "quill-2027", "venue=Old Library", "--note", "Mail from the chair")
    run("correct", "set", "quill-2027", "deadlines.kind=registration", "deadlines.date=2027-05-01")
    run("correct", "remove", "quill-2027", "topics=Feather care")
    run("correct", "merge", "quill-2027", "qs-2027")
    run("correct", "split", "quill-2027", WORK / "call.eml")
    run("correct", "set", "tide-2027", "venue=Harbour Hall")
    run("correct", "undo", 6)
    links = "id,name,wikidata,ror\nseries/quill,,Q42,\n,University of Vellum,,0abcdef12\n"
    run("link", save(WORK / "links.csv", links))
    run("search", "original research papers -poster", "--lang", "en", "--limit", 5, "--where", "country=PT", "--save")
    run("forget", "--person", "Cy Lark")
    run("ingest", save(WORK / "private.eml", mail(5, "2 April", "WAX", "Wax Seals")))
    run("forget", WORK / "private.eml")
    run("settings", "title=Ink deadlines", "publisher=The Ink Society")
    with hosting(*interface.CRAWLED_HOST) as host:
        host.pages |= {"/": listing("/nib/", "/private/"), "/nib/": front(2027, "NIB", "Nib Making", menu="")}
        run("crawl", host.address + "/", "--delay", 0, "--skip-path", "/private", "--host", interface.CRAWLED_HOST[0])


def make_domains(target: Path) -> None:
    """Make a new domain, an extension, and an extension that holds what `learn` proposed."""
    run("domain", "new", target / "jobs")
    run("domain", "new", target / "extension", "--extend", "science")
    labels = []
    for number, letter in enumerate("ABCDEFGHI", start=1):
        body = f"<h2>Dates</h2><p>Deadline: {number} March 2027<p>Fair copies: {number} May 2027"
        save(WORK / f"set/{number}.html", front(2027, f"Q{letter}", f"Quills {letter * 5}", body, menu=""))
        labels.append({"file": f"{number}.html", "cameraReadyDate": [f"2027-05-0{number}"], "submissionDeadline": []})
    save(WORK / "set/labels.jsonl", "\n".join(map(json.dumps, labels)))
    imports = "<> <http://www.w3.org/2002/07/owl#imports> <https://w3id.org/ontoextract/science> .\n"
    save(target / "learnt/ontologies/learnt.ttl", run("learn", WORK / "set", "--folds", 0) + imports)
    shutil.copy(WORK / "set/9.html", target / "learnt/call.html")
    rows = [("Ink Days", "14 June"), ("Wax Matters", "6 July"), ("Paper Futures", "1 May"), ("Nib Forum", "2 August")]
    items = "".join(f"<tr><td>{name}<td>{day} 2027" for name, day in rows)
    page = save(
        target / "learnt/list.html", f"<link rel=canonical href='https://diary.example/'><table>{items}</table>"
    )
    examples = [f"--example={pair}" for name, day in rows[:2] for pair in (f"name={name}", f"startDate={day} 2027")]
    save(target / "learnt/ontologies/site.ttl", run("learn", "--page", page, *examples))


def answer_routes() -> dict[str, list[object]]:
    with serving(WORK / "ontoextract-store") as endpoint:
        root = endpoint.removesuffix("/sparql")
        responses = {path: httpx.get(root + path, timeout=60) for path in ROUTES.split()}
    return {path: [response.status_code, response.headers["content-type"]] for path, response in responses.items()}


def main(target: Path) -> None:
    target.mkdir(parents=True)
    WORK.mkdir()
    os.environ.pop("ONTOEXTRACT_STORE", None)
    try:
        make_store()
        outputs = {command: run(*command.split()) for command in READING_COMMANDS}
        save(WORK / "outputs.json", json.dumps(outputs))
        with tarfile.open(target / "store.tar.xz", "w:xz") as archive:
            for name in ("ontoextract-store", "outputs.json"):
                # Oxigraph's own logs describe the machine, and no reader needs them.
                archive.add(WORK / name, name, filter=lambda file: None if "/LOG" in file.name else file)
        make_domains(target / "domains")
        package = Path(inspect.getfile(ontoextract)).parent
        names = interface.describe(package.parent) | {"routes": answer_routes()}
        save(target / "interface.json", json.dumps(names, indent=1, ensure_ascii=False) + "\n")
    finally:
        shutil.rmtree(WORK)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute()) if len(sys.argv) == 2 else sys.exit(__doc__)
