"""Events to write to a deadline tracker, and the rules that the trackers check a pull request against."""

import difflib
import re
from dataclasses import replace
from datetime import date, datetime

import pytest
from ruamel.yaml import YAML

from ontoextract.events.event import Deadline, Event

CCF, AI = "ccf-deadlines", "ai-deadlines"
SAVED_AS = [
    pytest.param(lambda text: text, id="plain"),
    pytest.param(lambda text: "\ufeff" + text.replace("\n", "\r\n"), id="BOM and CRLF"),
    pytest.param(lambda text: text.removesuffix("\n"), id="no final newline"),
]

# Each key has a pattern for its text, or a type. A key that ends in ? may be missing.
_DAY, _TEXT, _LINK = r"\d{4}-\d\d-\d\d", ".+", r"https?://\S+"
_TIME = rf"{_DAY} \d\d:\d\d:\d\d"
_CCF_SERIES = {"title": _TEXT, "description": _TEXT, "sub": "DS|NW|SC|SE|DB|CT|CG|AI|HI|MX", "rank": dict}
_CCF_SERIES |= {"dblp": _TEXT, "confs": list}
_CCF_RANK = {"ccf": "[ABCN]", "core?": r"A\*|[ABCN]", "thcpl?": "[ABN]"}
_CCF_EDITION = {"year": int, "id": "[a-z0-9'&-]+", "link": _LINK, "timeline": list, "date": "[ -~]+", "place": _TEXT}
_CCF_EDITION |= {"timezone": r"AoE|PT|Unknown|UTC([+-](\d|1[012]))?"}
_AI_ZONE = r"AoE|(UTC|GMT)([+-]\d\d?)?|\w+/\w+"
_AI_EDITION = {"title": _TEXT, "year": int, "id": "[a-z0-9+-]+", "date": _TEXT, "link?": _LINK, "timezone?": _AI_ZONE}
_AI_EDITION |= {"deadline?": _TIME, "abstract_deadline?": _TIME, "tags?": list, "rankings?": _TEXT}
_AI_DEADLINE = {"type": _TEXT, "label": _TEXT, "date": _TIME, "timezone?": _AI_ZONE}
QUILL_IN_CCF = """\
- title: QUILL
  description: Conference on Quill Systems
  sub: DB
  confs:
    - year: 2027
      id: quill27
      link: https://quill.example/
      timeline:
        - deadline: '2027-02-26 23:59:59'
      timezone: AoE
      date: June 14-17, 2027
      place: Porto, Portugal
"""


def due(instant="2027-03-05T23:59:59-12:00", kind="submission", **more):
    moment = datetime.fromisoformat(instant)
    return Deadline(kind, kind, moment.date(), instant=moment if moment.tzinfo else None, **more)


def quill(*deadlines, **more):
    days = (date(2027, 6, 14), date(2027, 6, 17))
    event = Event("event/q", "Conference", "Conference on Quill Systems", "QUILL", 2027, *days, "Porto", "PT")
    return replace(event, deadlines=list(deadlines or [due()]), **more)


def load(text):
    return YAML(typ="safe", pure=True).load("%YAML 1.1\n---\n" + text.removeprefix("---\n"))


def added_lines(before, after):
    """Return the lines that were added, without their indentation. No line may have been changed or removed."""
    lines = list(difflib.ndiff(before.splitlines(), after.splitlines()))
    assert [line for line in lines if line.startswith("-")] == []
    return [line[2:].strip() for line in lines if line.startswith("+")]


def broken_rules(name, text):
    """Return the keys for which the tracker would refuse this file."""
    entries = load(text)
    editions = entries if name == AI else [edition for series in entries for edition in series["confs"]]
    broken = ["id"] if len({edition.get("id") for edition in editions}) < len(editions) else []
    if name == AI:
        items = [item for edition in editions for item in edition.get("deadlines", ())]
        return broken + _broken(editions, _AI_EDITION) + _broken(items, _AI_DEADLINE)
    broken += _broken(entries, _CCF_SERIES) + _broken([one["rank"] for one in entries if "rank" in one], _CCF_RANK)
    for edition in editions:
        due = f"TBD|{_DAY}" + ("" if edition.get("timezone") == "Unknown" else f"|{_TIME}")
        broken += _broken([edition], _CCF_EDITION)
        broken += _broken(edition["timeline"], {"deadline": due, "abstract_deadline?": due, "comment?": _TEXT})
    return broken


def _broken(entries, rules):
    return [key for entry in entries for key, rule in rules.items() if not _holds(entry, key, rule)]


def _holds(entry, key, rule):
    value = entry.get(key.rstrip("?"))
    if value is None:
        return key.endswith("?")
    return isinstance(value, rule) if isinstance(rule, type) else isinstance(value, str) and re.fullmatch(rule, value)
