"""The newest changes, as an Atom feed (RFC 4287)."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta
from html import escape

from lxml import etree

from ontoextract.common.safe_text import printable
from ontoextract.events.event import Event
from ontoextract.events.formatting import country_name, day_of, days_of, place_of, type_name
from ontoextract.events.outgoing import NO_HISTORY, lasting_id, web_link
from ontoextract.store.entities.history import Change

PATH = "changes.atom"
MOST_ENTRIES = 100
_ATOM = "http://www.w3.org/2005/Atom"
_ONE_TIME = timedelta(seconds=2)
_LISTS = ("committee", "topics")
"""Their changes are counted, not named."""
_DAY = re.compile(r"^\d{4}-\d\d-\d\d\b")


def feed(events: Sequence[Event], changes: Sequence[Change], base: str, title: str, publisher: str) -> bytes:
    """`changes` is the store's history, oldest first. The same arguments give the same bytes."""
    by_path = {event.path: event for event in events}
    batches = _batches([change for change in changes if change.entity in by_path])
    newest = sorted(batches, key=lambda batch: (batch[-1].time, batch[0].entity), reverse=True)[:MOST_ENTRIES]
    root = etree.Element(f"{{{_ATOM}}}feed", nsmap={None: _ATOM})  # type: ignore[dict-item]
    _add(root, "id", base + PATH)
    _add(root, "title", title)
    _add(root, "updated", newest[0][-1].time if newest else NO_HISTORY)
    _add(_add(root, "author"), "name", publisher or title)
    _add(root, "link", rel="self", type="application/atom+xml", href=base + PATH)
    _add(root, "link", rel="alternate", type="text/html", href=base)
    _add(root, "generator", "ontoextract")
    for batch in newest:
        event = by_path[batch[0].entity]
        headline, content = _news(event, batch) if batch[0].field else _arrival(event, batch[0])
        entry = _add(root, "entry")
        _add(entry, "id", f"urn:uuid:{lasting_id(event.path, batch[0].time)}")
        _add(entry, "title", f"{event.title}: {headline}")
        _add(entry, "updated", batch[-1].time)
        _add(entry, "link", rel="alternate", type="text/html", href=base + event.path)
        _add(entry, "content", content, type="html")
    return etree.tostring(root, encoding="utf-8", xml_declaration=True, pretty_print=True)


def _add(parent: etree._Element, tag: str, text: str = "", **attributes: str) -> etree._Element:
    child = etree.SubElement(parent, f"{{{_ATOM}}}{tag}", attributes)
    child.text = printable(text) or None
    return child


def _batches(changes: Sequence[Change]) -> list[list[Change]]:
    """What changed in one event at one time. Each change has a time of its own, a moment after the one before."""
    of_event: dict[str, list[list[Change]]] = defaultdict(list)
    for change in changes:
        batches = of_event[change.entity]
        if batches and _continues(batches[-1], change):
            batches[-1].append(change)
        else:
            batches.append([change])
    return [batch for batches in of_event.values() for batch in batches]


def _continues(batch: list[Change], change: Change) -> bool:
    last = batch[-1]
    if not last.field or not change.field:
        return False
    if datetime.fromisoformat(change.time) - datetime.fromisoformat(last.time) > _ONE_TIME:
        return False
    return change.field in _LISTS or all((it.subject, it.field) != (change.subject, change.field) for it in batch)


def _arrival(event: Event, change: Change) -> tuple[str, str]:
    """The history holds no values for an event as it came, so these are today's."""
    if change.what != "new":
        return change.what, f"<p>This record was {change.what} for a time.</p>"
    about = ", ".join(filter(None, (event.name, days_of(event.start, event.end), place_of(event))))
    items = []
    for it in event.deadlines:
        when = (
            "about" if it.is_approximate else "",
            days_of(it.opens, it.date),
            f"{it.time:%H:%M}" if it.time else "",
            it.zone,
        )
        items.append(escape(f"{it.title}: {' '.join(filter(None, when))}"))
    link = escape(web_link(event.home_page) or "")
    content = f"<p>{escape(about or event.title)}</p>{_bullets(items)}"
    kind = "event" if event.type == "ScientificEvent" else type_name(event.type).lower()
    return f"new {kind}", content + (f'<p><a href="{link}">{link}</a></p>' if link else "")


def _news(event: Event, batch: list[Change]) -> tuple[str, str]:
    """A status leads, then dates that moved, then other dates."""
    single = [change for change in batch if change.field not in _LISTS]
    single.sort(
        key=lambda it: (it.field != "status", not _DAY.match(it.new or ""), not it.old, it.subject == it.entity)
    )
    lines = [(_sentence(event, change), change.quote) for change in single] + [(it, None) for it in _counts(batch)]
    items = [escape(text) + (f"<br><q>{escape(quote)}</q>" if quote else "") for text, quote in lines]
    return lines[0][0] + (f", and {len(lines) - 1} more" if len(lines) > 1 else ""), _bullets(items)


def _sentence(event: Event, change: Change) -> str:
    if change.field == "status" and change.new:
        return change.new.capitalize()
    name, old, new = _name(event, change), _value(change.field, change.old), _value(change.field, change.new)
    if any(it.is_approximate and (it.path, str(it.date)) == (change.subject, change.new) for it in event.deadlines):
        new = f"about {new}"
    if old and new:
        return f"{name} {'moved' if _DAY.match(change.new or '') else 'changed'} from {old} to {new}"
    return f"{name} is {new}" if new else f"{name} is no longer given (was {old})"


def _name(event: Event, change: Change) -> str:
    if deadline := next((it for it in event.deadlines if it.path == change.subject), None):
        return deadline.title
    return type_name(re.sub(r"^deadlines\b", "deadline", change.field or ""))


def _value(field: str | None, text: str | None) -> str:
    def day(found: re.Match[str]) -> str:
        try:
            return day_of(date.fromisoformat(found[0]))
        except ValueError:
            return found[0]

    if field in ("location", "country"):
        return re.sub(r"\b[A-Z]{2}$", lambda code: country_name(code[0]), text or "")
    return _DAY.sub(day, text or "")


def _counts(batch: list[Change]) -> Iterator[str]:
    for field in _LISTS:
        if counts := Counter(change.what for change in batch if change.field == field):
            yield f"{field.capitalize()}: " + ", ".join(f"{counts[what]} {what}" for what in sorted(counts))


def _bullets(items: Sequence[str]) -> str:
    return f"<ul>{''.join(f'<li>{item}</li>' for item in items)}</ul>" if items else ""
