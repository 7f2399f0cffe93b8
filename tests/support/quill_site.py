"""The site and mails of an invented event, as files, and a runner of commands on a store."""

import json
import os
from datetime import UTC, datetime

from typer.testing import CliRunner

from ontoextract.cli import app

BASE = "http://localhost:8000/"
MENU = '<nav><a href="index.html">Home</a> <a href="dates.html">Dates</a> <a href="committee.html">Committee</a></nav>'


def front(year=2027, acronym="QUILL", subject="Quill Systems", body="", menu=MENU):
    return f"""<title>{acronym} {year}: Call for Papers</title>{menu}
        <h1>{acronym} {year}: Conference on {subject}</h1><p>14-17 June {year}, Porto, Portugal
        <h2>Call for papers</h2><p>We invite submissions of original research papers.
        <h2>Topics</h2><ul><li>Ink flow<li>Nib design<li>Feather care</ul>{body}"""


def dates(due="5 March", year=2027, extra=""):
    return f"""<title>Important dates - QUILL {year}</title>{MENU}<h1>Important dates</h1>
        <ul><li>Paper submission: {due} {year} (AoE)<li>Notification: 20 April {year}</ul>{extra}"""


def committee(people=("Ada Reed, University of Vellum", "Bo Wren, Parchment Institute", "Cy Lark, Ink Labs")):
    items = "".join(f"<li>{person}" for person in people)
    return f"<title>Committee</title>{MENU}<h1>Program Committee</h1><ul>{items}</ul>"


def mail(day, due, acronym="QUILL", subject="Quill Systems", body=""):
    return f"""From: chair@quill.example
Subject: CFP: {acronym} 2027
Date: {day} Jan 2027 10:00:00 +0000
Message-ID: <{day}@quill.example>

Call for Papers
{acronym} 2027: Conference on {subject}
14-17 June 2027, Porto, Portugal

We invite submissions of original research papers.

Paper submission deadline: {due} 2027
{body}
"""


def save(path, text, day=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    moment = datetime(2027, 1, day, tzinfo=UTC).timestamp()
    os.utime(path, (moment, moment))
    return path


def save_site(folder):
    for name, text in {"index": front(), "dates": dates(), "committee": committee()}.items():
        save(folder / f"{name}.html", text)
    return folder


class Keeper:
    """Runs commands on one store, in this process."""

    def __init__(self, store):
        self.store = store

    def __call__(self, *arguments, status=0):
        runner = CliRunner(env={"ONTOEXTRACT_WORKERS": "0"})  # This process has the domain loaded already.
        result = runner.invoke(app, [*map(str, arguments), "--store", str(self.store)], catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def lines(self, *arguments):
        return [json.loads(line) for line in self(*arguments, "--format", "jsonl").stdout.splitlines()]

    def events(self):
        """Validate the graph, and return the events' records by the end of their IRIs."""
        self("validate")
        return {record.pop("id").partition("/event/")[2]: record for record in self.lines("export")}

    def event(self):
        (record,) = self.events().values()
        return record

    def quads(self):
        return set(self("export", "--format", "nquads").stdout.splitlines())

    def triples(self):
        return set(self("export", "--format", "ntriples").stdout.splitlines())
