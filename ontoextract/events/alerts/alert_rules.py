"""A series' alerts in one run: the changes to its deadlines, and the problems that are new."""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime
from hashlib import sha256
from typing import get_args

from ontoextract.common.days import LAST_ZONE, end_of_day_everywhere
from ontoextract.events.alerts.alert import Alert, AlertKind, Citation, Told, ToldKey
from ontoextract.events.alerts.deadline_news import (
    Finding,
    deadline_finding,
    deadline_news,
    deadlines_to_remember,
    format_deadline,
    known_deadlines,
    with_present_paths,
)
from ontoextract.events.alerts.series_state import EditionState, SeriesState
from ontoextract.events.formatting import safe_link

_Condition = tuple[ToldKey, Finding | None]
"""A condition that is true in this run. It has no finding if another alert already reports it."""

_OF_SEVERAL_TRACKS = {"new": "are new", "moved": "have moved", "vanished": "have vanished", "unsure": "are unsure"}


def find_alerts(series: SeriesState, told: Told, now: datetime) -> tuple[list[Alert], Told]:
    """Return the alerts that have not been told, and what to remember once they have."""
    told = with_present_paths(series, told)
    conditions = dict(_site_conditions(series, now))
    for edition in series.editions:
        conditions |= _deadline_conditions(series, edition, told, now)
        conditions |= _missing_deadline(series, edition, told, now)
        conditions |= _outdated_corrections(series, edition, now)
    begun = [finding for key, finding in conditions.items() if finding and key not in told]
    alerts = _with_side_tracks_together([*deadline_news(series, told, now), *begun])
    remembered = dict.fromkeys(conditions, "") | deadlines_to_remember(series, told, now)
    if series.failure or not series.is_complete:
        # A night on which the site was not read shows no end to its troubles.
        remembered |= {key: "" for key in told if key.name in ("vanished", "no-deadline", "unreachable")}
    return sorted(alerts, key=lambda alert: get_args(AlertKind).index(alert.alert)), remembered


def _site_conditions(series: SeriesState, now: datetime) -> Iterator[_Condition]:
    """Yield what is wrong with the site, once for all its pages."""

    def condition(kind: AlertKind, message: str, pages: Iterable[Citation] = ()) -> _Condition:
        details = tuple(dict.fromkeys(pages))
        source = None if details else series.url
        alert = Alert(kind, series.acronym, f"{series.acronym}: {message}", source=source, details=details)
        return ToldKey(kind), Finding(alert)

    failed_pages = [
        page
        for edition in series.editions
        for deadline in edition.deadlines
        if not deadline.has_passed(now)
        for page in edition.support_of(deadline).failed_pages
    ]
    has_events = bool(series.editions) or series.has_past_editions
    if series.failure:
        kept = ". What it said before stands" if has_events else ""
        yield condition("unreachable", f"the site cannot be read: {series.failure}{kept}")
    elif failed_pages:
        message = "the page of a coming deadline cannot be read. What it said before stands"
        yield condition("unreachable", message, failed_pages)
    if series.scripted_pages:
        advice = "Enter its deadlines as corrections" if series.is_rendered else "Set render to true in its entry"
        yield condition("needs-javascript", f"the site needs JavaScript. {advice}", series.scripted_pages)
    if not has_events and not series.removed_by_hand and _is_fully_read(series):
        yield condition("no-deadline", "no call was found on the site. Check its url, or list its pages")


def _deadline_conditions(series: SeriesState, edition: EditionState, told: Told, now: datetime) -> Iterator[_Condition]:
    """Yield the coming deadlines that are unsure, and those that the store keeps though their pages are empty."""
    for deadline in edition.deadlines:
        support, text = edition.support_of(deadline), format_deadline(deadline)
        is_coming = not deadline.has_passed(now)
        # A date that has passed is worth a look if another page gives one that is still to come.
        if support.doubt and (is_coming or any(end_of_day_everywhere(day) >= now for day, _ in support.rivals)):
            rivals = tuple(rival for _, rival in support.rivals)
            predicate = f"on {text} is unsure: {support.doubt}"
            finding = deadline_finding("unsure", series, edition, deadline, predicate, details=rivals)
            yield ToldKey("unsure", deadline.path), finding
        key = ToldKey("vanished", deadline.path)
        if support.is_withdrawn and is_coming and (key in told or _is_fully_read(series)):
            predicate = f"on {text} is no longer on its page, which now gives nothing. The calendar keeps it"
            yield key, deadline_finding("vanished", series, edition, deadline, predicate, old=text)


def _missing_deadline(series: SeriesState, edition: EditionState, told: Told, now: datetime) -> Iterator[_Condition]:
    """Yield a call that has no deadline. It is not told if the deadline has vanished, or the call has closed."""
    event, key = edition.event, ToldKey("no-deadline", edition.event.path)
    if not edition.page_without_deadline or not (key in told or _is_fully_read(series)):
        return
    had_deadline = any(known.event == event.path for known in known_deadlines(told).values())
    if had_deadline or any(deadline.has_passed(now) for deadline in event.deadlines):
        yield key, None
        return
    message = f"{event.title}: no page gives a deadline for submissions"
    source = edition.page_without_deadline
    yield key, Finding(Alert("no-deadline", series.acronym, message, id=series.base + event.path, source=source))


def _outdated_corrections(series: SeriesState, edition: EditionState, now: datetime) -> Iterator[_Condition]:
    """Yield the corrections that the site has overtaken. Each further value that the site gives is told too."""
    event, today = edition.event, now.astimezone(LAST_ZONE).date().isoformat()
    for outdated in edition.outdated:
        days = re.findall(r"\d{4}-\d\d-\d\d", f"{outdated.corrected} {outdated.now}")
        if days and max(days) < today:
            continue
        action = f"sets {outdated.field} to {outdated.corrected}" if outdated.corrected else f"removes {outdated.field}"
        alert = Alert(
            "correction-outdated",
            series.acronym,
            f"{event.title}: a correction {action}, but the site now says {outdated.now}. "
            "The correction holds until you remove it",
            id=series.base + event.path,
            old=outdated.corrected,
            new=outdated.now,
            quote=outdated.quote,
            source=safe_link(outdated.source),
        )
        # A digest, so that the key keeps nothing of a page that is forgotten.
        digest = sha256(f"{outdated.field} {outdated.now}".encode()).hexdigest()
        yield ToldKey(f"correction-outdated {digest}", event.path), Finding(alert)


def _is_fully_read(series: SeriesState) -> bool:
    """Return whether what the store lacks is lacking on the site too."""
    return series.is_complete and not series.failure and not series.scripted_pages


def _with_side_tracks_together(findings: list[Finding]) -> Iterator[Alert]:
    """Yield the alerts, with only one of each kind for all of an event's side tracks."""
    groups: dict[tuple[AlertKind, str | None, str], list[Alert]] = {}
    for alert, title, is_side_track in findings:
        if is_side_track:
            groups.setdefault((alert.alert, alert.id, title), []).append(alert)
        else:
            yield alert
    for (kind, event, title), alerts in groups.items():
        if len(alerts) == 1:
            yield alerts[0]
            continue
        is_earlier = any(alert.earlier for alert in alerts)
        message = f"{title}: {len(alerts)} deadlines of other tracks {_OF_SEVERAL_TRACKS[kind]}"
        yield Alert(
            kind,
            alerts[0].series,
            f"{message}, at least one to an earlier time" if is_earlier else message,
            id=event,
            earlier=is_earlier if kind == "moved" else None,
            details=tuple(Citation(one.message.removeprefix(f"{title}: "), one.quote, one.source) for one in alerts),
        )
