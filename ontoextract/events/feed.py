"""Writes the newest changes to events as an Atom feed (RFC 4287)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from html import escape
from typing import NamedTuple

from lxml import etree

from ontoextract.common.safe_text import printable
from ontoextract.events.event import Deadline, Event
from ontoextract.events.formatting import (
    EPOCH,
    country_name,
    format_date,
    format_date_range,
    format_identifier,
    format_summary,
    safe_link,
    stable_uuid,
)
from ontoextract.store.entities.history import Change

FEED_PATH = "changes.atom"
MAX_FEED_ENTRIES = 100
_ATOM = "http://www.w3.org/2005/Atom"
_MAX_GAP_IN_BATCH = timedelta(seconds=2)
_LIST_KEYS = ("committee", "topics")
"""Changes to these keys are counted, not listed one by one."""
_UNCONFIRMED = "(unconfirmed)"
_LEADING_DATE = re.compile(r"^\d{4}-\d\d-\d\d\b")


class _EntryText(NamedTuple):
    headline: str
    html: str


def write_feed(events: Sequence[Event], changes: Sequence[Change], base: str, title: str, publisher: str) -> bytes:
    """Return a feed with an entry for what changed in one of these events at one time.

    `changes` is the store's history, oldest first. The same arguments always give the same bytes.
    """
    events_by_path = {event.path: event for event in events}
    batches = _group_into_batches(
        [
            change
            for change in changes
            if change.entity in events_by_path and not events_by_path[change.entity].withholds(change.subject)
        ]
    )
    batches.sort(key=lambda batch: (batch[-1].time, batch[0].entity), reverse=True)
    feed = etree.Element(f"{{{_ATOM}}}feed", nsmap={None: _ATOM})  # type: ignore[dict-item]
    _add_element(feed, "id", base + FEED_PATH)
    _add_element(feed, "title", title)
    _add_element(feed, "updated", batches[0][-1].time if batches else EPOCH)
    _add_element(_add_element(feed, "author"), "name", publisher or title)
    _add_element(feed, "link", rel="self", type="application/atom+xml", href=base + FEED_PATH)
    _add_element(feed, "link", rel="alternate", type="text/html", href=base)
    _add_element(feed, "generator", "ontoextract")
    for batch in batches[:MAX_FEED_ENTRIES]:
        first, last = batch[0], batch[-1]
        event = events_by_path[first.entity]
        text = _describe_value_changes(event, batch) if first.field else _describe_event_change(event, first)
        entry = _add_element(feed, "entry")
        _add_element(entry, "id", f"urn:uuid:{stable_uuid(event.path, first.time)}")
        _add_element(entry, "title", f"{event.title}: {text.headline}")
        _add_element(entry, "updated", last.time)
        _add_element(entry, "link", rel="alternate", type="text/html", href=base + event.path)
        _add_element(entry, "content", text.html, type="html")
    return etree.tostring(feed, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add_element(parent: etree._Element, tag: str, text: str = "", **attributes: str) -> etree._Element:
    child = etree.SubElement(parent, f"{{{_ATOM}}}{tag}", attributes)
    child.text = printable(text) or None
    return child


def _group_into_batches(changes: Sequence[Change]) -> list[list[Change]]:
    """Group the changes that were made to one event at one time."""
    batches_by_event: dict[str, list[list[Change]]] = defaultdict(list)
    for change in changes:
        batches = batches_by_event[change.entity]
        if batches and _belongs_to_batch(change, batches[-1]):
            batches[-1].append(change)
        else:
            batches.append([change])
    return [batch for batches in batches_by_event.values() for batch in batches]


def _belongs_to_batch(change: Change, batch: list[Change]) -> bool:
    last = batch[-1]
    if not last.field or not change.field:
        return False
    # Changes that are made together do not share a timestamp: each comes a moment after the one before.
    if datetime.fromisoformat(change.time) - datetime.fromisoformat(last.time) > _MAX_GAP_IN_BATCH:
        return False
    if change.field in _LIST_KEYS:
        return True
    return all((earlier.subject, earlier.field) != (change.subject, change.field) for earlier in batch)


def _describe_event_change(event: Event, change: Change) -> _EntryText:
    """Describe an event that is new, or was withdrawn or merged."""
    if change.what != "new":
        return _EntryText(change.what, f"<p>This record was {change.what} for a time.</p>")
    # The history does not hold the values that a new event had, so its present values are shown.
    html = f"<p>{escape(format_summary(event) or event.title)}</p>"
    html += _html_list([escape(_describe_deadline(deadline)) for deadline in event.deadlines])
    if link := escape(safe_link(event.home_page) or ""):
        html += f'<p><a href="{link}">{link}</a></p>'
    kind = "event" if event.type == "ScientificEvent" else format_identifier(event.type).lower()
    return _EntryText(f"new {kind}", html)


def _describe_deadline(deadline: Deadline) -> str:
    parts = (
        "about" if deadline.is_approximate else None,
        format_date_range(deadline.opens, deadline.date),
        f"{deadline.time:%H:%M}" if deadline.time else None,
        deadline.zone,
        None if deadline.is_confirmed else _UNCONFIRMED,
    )
    return f"{deadline.title}: {' '.join(filter(None, parts))}"


def _describe_value_changes(event: Event, batch: list[Change]) -> _EntryText:
    """List the changes of a batch. The most important one is the headline."""
    single_changes = sorted((change for change in batch if change.field not in _LIST_KEYS), key=_importance)
    lines = [(_describe_change(event, change), change.quote) for change in single_changes]
    lines += [(counts, None) for counts in _count_list_changes(batch)]
    items = [f"{escape(text)}<br><q>{escape(quote)}</q>" if quote else escape(text) for text, quote in lines]
    headline = lines[0][0]
    if len(lines) > 1:
        headline += f", and {len(lines) - 1} more"
    return _EntryText(headline, _html_list(items))


def _importance(change: Change) -> tuple[bool, ...]:
    """Sort a status first, then dates that moved, then new dates. Deadlines precede the event's own values."""
    is_date = bool(_LEADING_DATE.match(change.new or ""))
    return change.field != "status", not is_date, not change.old, change.subject == change.entity


def _describe_change(event: Event, change: Change) -> str:
    if change.field == "status" and change.new:
        return change.new.capitalize()
    deadline = next((deadline for deadline in event.deadlines if deadline.path == change.subject), None)
    name = deadline.title if deadline else format_identifier(re.sub(r"^deadlines\b", "deadline", change.field or ""))
    old, new = _format_value(change.field, change.old), _format_value(change.field, change.new)
    if deadline and deadline.is_approximate and str(deadline.date) == change.new:
        new = f"about {new}"
    if deadline and not deadline.is_confirmed and (change.new or "").startswith(str(deadline.date)):
        new = f"{new} {_UNCONFIRMED}"
    if not new:
        return f"{name} is no longer given (was {old})"
    if not old:
        return f"{name} is {new}"
    verb = "moved" if _LEADING_DATE.match(change.new or "") else "changed"
    return f"{name} {verb} from {old} to {new}"


def _format_value(key: str | None, value: str | None) -> str:
    """Spell out the country code or the date in a value from the history."""
    if key in ("location", "country"):
        return re.sub(r"\b[A-Z]{2}$", lambda match: country_name(match[0]), value or "")
    return _LEADING_DATE.sub(_format_matched_date, value or "")


def _format_matched_date(match: re.Match[str]) -> str:
    try:
        return format_date(date.fromisoformat(match[0]))
    except ValueError:
        return match[0]


def _count_list_changes(batch: list[Change]) -> Iterator[str]:
    """Yield a line such as `Committee: 2 added, 1 removed` for each list that changed."""
    for key in _LIST_KEYS:
        if counts := Counter(change.what for change in batch if change.field == key):
            yield f"{key.capitalize()}: " + ", ".join(f"{counts[what]} {what}" for what in sorted(counts))


def _html_list(items: Sequence[str]) -> str:
    if not items:
        return ""
    return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"
