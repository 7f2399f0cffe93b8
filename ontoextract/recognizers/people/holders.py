"""The holders of roles, as data."""

import re
from collections.abc import Iterator

from ontoextract.common.text import Span
from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.people.cards import Cards, Member
from ontoextract.recognizers.people.lines import Lines
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.people.rosters import Roster, Rosters
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value

_COMPANY = 3
_AROUND_ROLE = " \t:-–—*=~#.·_"
_BESIDE_ROLE = re.compile(r"^(?:\d{1,2}|[IVX]{1,4})\s?[.)·–-]\s*|\s\([^()]*\)$")


def find_people(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each person who is given a `role`, with the facets `value`, `role` and `affiliation`.

    One trait tells how the role is given: `captioned` above the names, `labelled` before them, `signed` after one,
    `inSentence`, `introduced` by a sentence, or by an earlier caption, with another one `nested` in it or `following`.
    The others are `affiliated`, `atBody`, `titled` and `inCompany`.
    """
    wording = Wording(scene, arguments)
    names = Names(wording)
    cards = Cards(wording, names)
    for roster in Rosters(wording, Lines(wording, names)).find():
        members = cards.members(roster.lines)
        company = min(len(members) - 1, _COMPANY) / _COMPANY
        yield from (_datum(wording, member, roster, company) for member in members)


def _datum(wording: Wording, member: Member, roster: Roster, company: float) -> Datum:
    page, name, affiliation = wording.page, member.name, member.affiliation
    facets: dict[str, Value] = {"value": page[name]}
    if (role := member.role or roster.role) and (text := _role_name(wording, role)):
        facets["role"] = text
    if affiliation and length(affiliation) > 0:
        facets["affiliation"] = page[affiliation]
    traits = {
        roster.opening: 1,
        "affiliated": "affiliation" in facets,
        "atBody": bool(affiliation and wording.within("body", affiliation)),
        "titled": name.is_titled,
        "inCompany": company,
    }
    return Datum(name.start, max(name.end, affiliation.end if affiliation else 0), facets, traits)


def _role_name(wording: Wording, role: Span) -> str:
    """Without its number, and without a closing remark, unless the remark is what names the role."""
    page = wording.page
    role = trimmed(page.text, role, _AROUND_ROLE, _AROUND_ROLE)
    bracket = page.text.rfind("(", role.start, role.end)
    if bracket > 0 and not wording.within("role", Span(role.start, bracket)) and wording.within("role", role):
        return page.text[bracket + 1 : role.end].rstrip(")")
    return _BESIDE_ROLE.sub("", page[role]).strip(_AROUND_ROLE)
