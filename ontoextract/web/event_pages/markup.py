"""An event in the terms of schema.org, which search engines read."""

from typing import Any

from ontoextract.events.event import Event
from ontoextract.events.formatting import format_place

_MODES = {"in-person": "Offline", "online": "Online", "hybrid": "Mixed"}


def schema_org(event: Event, base: str) -> dict[str, Any]:
    address = _filled({"@type": "PostalAddress", "addressLocality": event.city, "addressCountry": event.country})
    place = {"@type": "Place", "name": event.venue or format_place(event), "address": address}
    mode = _MODES.get(event.attendance_mode or "")
    return _filled(
        {
            "@context": "https://schema.org",
            "@type": "Event",
            "@id": base + event.path,
            "name": event.name or event.title,
            "alternateName": event.acronym and event.title,
            "startDate": event.start and event.start.isoformat(),
            "endDate": event.end and event.end.isoformat(),
            "location": place if event.city or event.country else None,
            "eventAttendanceMode": mode and f"https://schema.org/{mode}EventAttendanceMode",
            "eventStatus": event.status and f"https://schema.org/Event{event.status.capitalize()}",
            "url": event.home_page,
            "keywords": event.topics,
        }
    )


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}
