"""Keep a corrected part's UTC offset in step with its time zone, as `rec:offsetOf` declares."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time

from pyoxigraph import Literal, NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import REC

_OFFSET = re.compile(r"[+-]\d\d:\d\d")
_DAY_TIME_ZONE = re.compile(
    r"(?:(?P<day>\d{4}-\d\d-\d\d)(?:T|,? +|$))?(?P<time>\d\d?:\d\d(?::\d\d)?)? *(?P<zone>.*)", re.DOTALL
)

_Part = Mapping[NamedNode, Sequence[object]]


@dataclass(frozen=True)
class ZoneRule:
    """The properties that together give a moment: a day, a time, a zone as written, and that zone's offset then."""

    offset: NamedNode
    zone: NamedNode
    day: NamedNode
    time: NamedNode
    domain: Domain

    def spread(self, property_: NamedNode, text: str) -> dict[NamedNode, str]:
        """Share a text out among the properties: a day may be followed by a time and a zone, and a time by a zone."""
        match = _DAY_TIME_ZONE.fullmatch(text)
        assert match, "every group is optional"
        found = {self.day: match["day"], self.time: match["time"]}
        found[self.offset if _OFFSET.fullmatch(match["zone"]) else self.zone] = match["zone"]
        if property_ in (self.day, self.time):
            is_understood = bool(found[property_])
        else:
            is_understood = property_ in (self.zone, self.offset) and bool(match["zone"])
        if not is_understood:
            return {property_: text}
        return {key: value for key, value in found.items() if value}

    def gather(self, part: _Part) -> str:
        """Return the part's moment as one text that `spread` takes. A zone's name is used if it gives the offset."""
        zone = _text(part, self.offset)
        with suppress(ValueError):
            if self._offset_in(part) == zone:
                zone = _text(part, self.zone)
        return " ".join(filter(None, (_text(part, self.day), _text(part, self.time), zone)))

    def new_offset(self, before: _Part, after: _Part, assigned: set[NamedNode]) -> str | None:
        """Return the offset that the edited part's zone has, or None if the offset is to stay as it is.

        Raise ValueError if a zone was assigned that is unknown or ambiguous.
        """
        if self.offset in assigned:
            return None
        if self.zone in assigned:
            return self._offset_in(after)
        if assigned.isdisjoint((self.day, self.time)):
            return None
        try:
            # The page may have settled what an abbreviation means by more than its name.
            return self._offset_in(after) if self._offset_in(before) == _text(before, self.offset) else None
        except ValueError:
            return None

    def _offset_in(self, part: _Part) -> str | None:
        from ontoextract.recognizers.dates import parse_zone  # The recognizers are slow to import.

        if not (zone := _text(part, self.zone)):
            return None
        try:
            day = date.fromisoformat(_text(part, self.day))
            hour = time.fromisoformat(_text(part, self.time) or "23:59:59")
        except ValueError:
            return None  # Validation says what is wrong with these.
        offset = parse_zone(zone, day, self.domain.extraction.lexicon, hour.replace(tzinfo=None))
        return datetime.combine(day, time.min, offset).isoformat()[-len("+00:00") :]


def zone_rules(domain: Domain) -> Iterator[ZoneRule]:
    """Yield the domain's rules."""
    declarations = domain.shapes.triples
    for offset in declarations.subjects(REC.offsetOf):
        match (offset, *declarations.items(declarations.one(offset, REC.offsetOf))):
            case (NamedNode() as named, NamedNode() as zone, NamedNode() as day, NamedNode() as hour):
                yield ZoneRule(named, zone, day, hour, domain)
            case _:
                raise declarations.mistake(offset, "rec:offsetOf takes a list of three properties: zone, day and time")


def is_compound(text: str) -> bool:
    """Return whether a text gives more than one of a day, a time and a zone."""
    match = _DAY_TIME_ZONE.fullmatch(text)
    return bool(match and sum(map(bool, match.groups())) > 1)


def _text(part: _Part, property_: NamedNode) -> str:
    return next((value.value for value in part.get(property_, ()) if isinstance(value, Literal)), "")
