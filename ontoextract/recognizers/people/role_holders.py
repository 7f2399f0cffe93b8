"""Find the people who hold a role, each with the role's name and an affiliation.

A roster's lines are grouped into cards: a line with names, and the lines below it that describe those people.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.affiliations import AffiliationFinder
from ontoextract.recognizers.people.people_signature import PEOPLE
from ontoextract.recognizers.people.person_lines import LinePiece, PersonEntry, PersonLine, PersonLines, PieceKind
from ontoextract.recognizers.people.person_names import NameMatcher
from ontoextract.recognizers.people.rosters import RoleRoster, RosterFinder, names_one_holder
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.recognizers.span_tools import length, trim_span

_MAX_LINES_BELOW = 4
_MAX_CHARACTERS_BELOW = 200
_MAX_LINES_TO_BIOGRAPHY = 2
_MAX_ADDRESS_PARTS = 2
_MAX_WORDS_WITH_ACRONYM = 2
_CARDS_FOR_PATTERN = 2

_FULL_COMPANY = 3
_AROUND_ROLE = " \t:-–—*=~#.·_"
_BESIDE_ROLE = re.compile(r"^(?:\d{1,2}|[IVX]{1,4})\s?[.)·–-]\s*|\s\([^()]*\)$")


@dataclass(frozen=True)
class _Holder:
    """One person in a roster."""

    name: LinePiece
    role: Span | None
    label: Span | None
    affiliation: Span | None
    country: str | None = None


@dataclass
class _Card:
    """A line with names, and the lines below it."""

    head: PersonLine
    below: list[PersonLine] = field(default_factory=list)


class _CardReader:
    """Groups the lines of a roster into cards, and reads the people from those."""

    def __init__(self, finders: Finders, names: NameMatcher) -> None:
        self._finders = finders
        self._names = names
        self._affiliations = AffiliationFinder(finders, names)

    def holders(self, roster: RoleRoster) -> list[_Holder]:
        cards = self._group_into_cards(roster.lines)
        are_all_names = all(self._has_only_names(card) for card in cards)
        are_described = len(cards) > 1 and 2 * sum(bool(card.below) for card in cards[:-1]) >= len(cards) - 1
        holders: list[_Holder] = []
        for card in cards:
            label, names = self._label_and_rest(card)
            entries = [PersonEntry(piece, label) for piece in names] if are_all_names else card.head.entries
            for entry, lines_below in zip(entries, self._columns(card, len(entries)), strict=True):
                holder = self._read_holder(entry, lines_below, are_described or self._is_one_paragraph(card))
                if not holder.affiliation and len(entries) == 1:
                    holder = self._with_biography(holder, card)
                holders.append(holder)
        if roster.role and not any(holder.affiliation for holder in holders):
            shared = self._affiliations.in_caption(roster.role)
            return [replace(holder, affiliation=shared) for holder in holders]
        return holders

    def _group_into_cards(self, lines: list[PersonLine]) -> list[_Card]:
        cards: list[_Card] = []
        for line in lines:
            if line.entries and not (cards and self._belongs_to_card(line, cards)):
                cards.append(_Card(line))
            elif cards:
                cards[-1].below.append(line)
        return cards

    def _belongs_to_card(self, line: PersonLine, cards: list[_Card]) -> bool:
        """Return whether a line that looks like a name is an organisation or town on the last card."""
        card, first = cards[-1], line.entries[0]
        is_open = self._is_bare(card.head)
        if first.name.is_titled or first.role or len(line.entries) > _MAX_ADDRESS_PARTS:
            return False
        if _is_next_item(line.block, card.head.block):
            return False
        if first.is_guessed:
            return is_open or line.style != card.head.style
        if not self._is_bare(line) and self._affiliations.has_organisation_word(line):
            return False
        if self._names.place(first.name).towns:
            return is_open or bool(card.below)
        return is_open and len(card.below) < _MAX_LINES_BELOW and self._is_placed_on_card(line, cards)

    def _is_placed_on_card(self, line: PersonLine, cards: list[_Card]) -> bool:
        """Return whether the layout puts the line on the last card.

        It does so by a less prominent style, by the same paragraph, or because the earlier cards have a line in this
        position.
        """
        card, head, block = cards[-1], cards[-1].head.block, line.block
        if block.role == head.role == Role.HEADING and block.level < head.level:
            return False
        if (head.emphasised or head.role == Role.HEADING) and line.style[:-1] != card.head.style[:-1]:
            return True
        earlier = cards[-_CARDS_FOR_PATTERN - 1 : -1]
        has_cards = bool(earlier) and all(other.below and self._is_bare(other.head) for other in earlier)
        is_in_paragraph = block.continues and not head.continues and bool(block.ancestors)
        if card.below:
            is_incomplete = has_cards and len(card.below) < len(earlier[-1].below)
            is_in_element = is_incomplete and _closeness(block, head) > _closeness(head, earlier[-1].head.block)
            is_described = has_cards or self._affiliations.has_organisation_word(card.below[0])
            return is_in_element or (is_in_paragraph and is_described)
        return has_cards or self._adds_country(line, card.head)

    def _is_bare(self, line: PersonLine) -> bool:
        """Return whether the line gives no affiliation for its last person."""
        return not any(piece.kind in (PieceKind.OTHER, PieceKind.NAME) for piece in line.entries[-1].details)

    def _adds_country(self, line: PersonLine, head: PersonLine) -> bool:
        details = line.entries[0].details
        return bool(details) and not head.entries[-1].details and all(map(self._names.is_country, details))

    def _has_only_names(self, card: _Card) -> bool:
        """Return whether the card's first line is nothing but names.

        If that holds for a whole roster, the second name on a line is a person too, and not an affiliation.
        """
        _, pieces = self._label_and_rest(card)
        is_plain = all(piece.kind is PieceKind.NAME for piece in pieces)
        return is_plain and all(
            piece.before in (",", "\t", "|") and not self._names.has_acronym(piece) for piece in pieces[1:]
        )

    def _label_and_rest(self, card: _Card) -> tuple[LinePiece | None, list[LinePiece]]:
        """Split off a label for several people, such as "Chairs:", from the pieces of the card's first line."""
        first, *rest = card.head.pieces
        is_for_several = first.kind is PieceKind.ROLE and not names_one_holder(self._finders, first)
        return (first, rest) if is_for_several else (None, card.head.pieces)

    def _is_acronym(self, span: Span) -> bool:
        return self._names.has_acronym(span) and len(self._finders.page[span].split()) <= _MAX_WORDS_WITH_ACRONYM

    def _is_one_paragraph(self, card: _Card) -> bool:
        """Return whether the card is one paragraph or adjacent rows, so that its lines belong together."""
        if not card.below:
            return False
        head, block = card.head.block, card.below[0].block
        is_row = head.role == block.role == Role.ROW
        return is_row or (len(card.head.entries) == 1 and (block.continues or head.role == Role.HEADING))

    def _columns(self, card: _Card, count: int) -> list[list[list[LinePiece]]]:
        """Return, for each person, the pieces of each line below. In a table, take those in the same column."""
        columns: list[list[list[LinePiece]]] = [[] for _ in range(count)]
        is_row = any("\t" in piece.before for piece in card.head.pieces[1:]) and count > 1
        for line in card.below[:_MAX_LINES_BELOW]:
            cells = _cells(line.pieces) if is_row else [line.pieces] * count
            if len(cells) == count and (is_row or self._may_describe(line, card.head)):
                for column, cell in zip(columns, cells, strict=True):
                    column.append(cell)
        return columns

    def _may_describe(self, line: PersonLine, head: PersonLine) -> bool:
        block = line.block
        is_apart = _is_next_item(block, head.block) and not self._finders.within("body", line)
        is_prose = length(line) > _MAX_CHARACTERS_BELOW or self._finders.within("clause", line)
        return block.region == head.block.region and not is_apart and not is_prose

    def _read_holder(self, entry: PersonEntry, below: list[list[LinePiece]], is_sure_below: bool) -> _Holder:
        """Return the person. Without `is_sure_below`, a line below must look like an organisation to count."""
        affiliations = self._affiliations
        role = entry.role or next((pieces[0] for pieces in below if pieces and pieces[0].kind is PieceKind.ROLE), None)
        found = (affiliation for pieces in below if (affiliation := affiliations.among(pieces)))
        plausible = (
            span
            for span in found
            if is_sure_below or affiliations.has_organisation_word(span) or self._is_acronym(span)
        )
        affiliation = affiliations.among(entry.details) or affiliations.best_of(plausible)
        country = affiliations.country_after(affiliation, chain(entry.details, *below)) if affiliation else None
        return _Holder(entry.name, role, entry.label, affiliation, country)

    def _with_biography(self, holder: _Holder, card: _Card) -> _Holder:
        found = (self._affiliations.in_biography(line) for line in (card.head, *card.below[:_MAX_LINES_TO_BIOGRAPHY]))
        return replace(holder, affiliation=next(filter(None, found), None))


def _is_next_item(block: Block, head: Block) -> bool:
    is_same_list = block.role == head.role == Role.ITEM and block.level <= head.level
    return is_same_list and not block.continues and block.emphasised == head.emphasised


def _closeness(one: Block, other: Block) -> int:
    return len(set(one.ancestors) & set(other.ancestors))


def _cells(pieces: list[LinePiece]) -> list[list[LinePiece]]:
    cells: list[list[LinePiece]] = []
    for piece in pieces:
        if not cells or "\t" in piece.before:
            cells.append([])
        cells[-1].append(piece)
    return cells


@PEOPLE
def find_people(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Yield each person of each roster."""
    finders = Finders(scene, arguments)
    names = NameMatcher(finders)
    cards = _CardReader(finders, names)
    for roster in RosterFinder(finders, PersonLines(finders, names)).find():
        holders = cards.holders(roster)
        company = min(len(holders) - 1, _FULL_COMPANY) / _FULL_COMPANY
        yield from (_holder_datum(finders, holder, roster, company) for holder in holders)


def _holder_datum(finders: Finders, holder: _Holder, roster: RoleRoster, company: float) -> Datum:
    page, name, affiliation = finders.page, holder.name, holder.affiliation
    facets: dict[str, Value | tuple[Value, ...]] = {"value": page[name]}
    spans = (holder.role, holder.label or roster.role, roster.parent.role if roster.parent else None)
    roles = tuple(dict.fromkeys(text for span in spans if span and (text := _role_name(finders, span))))
    if roles:
        facets["role"], facets["roles"] = roles[0], roles
    if affiliation and length(affiliation) > 0:
        facets["affiliation"] = page[affiliation]
        if holder.country:
            facets["country"] = holder.country
    traits = {
        roster.opening: 1,
        "affiliated": "affiliation" in facets,
        "atBody": bool(affiliation and finders.within("body", affiliation)),
        "titled": name.is_titled,
        "inCompany": company,
    }
    return Datum(name.start, max(name.end, affiliation.end if affiliation else 0), facets, traits)


def _role_name(finders: Finders, role: Span) -> str:
    """Return the role without its number and without a final remark, unless only the remark names a role."""
    page = finders.page
    role = trim_span(page.text, role, _AROUND_ROLE, _AROUND_ROLE)
    bracket = page.text.rfind("(", role.start, role.end)
    if bracket > 0 and not finders.within("role", Span(role.start, bracket)) and finders.within("role", role):
        return page.text[bracket + 1 : role.end].rstrip(")")
    return _BESIDE_ROLE.sub("", page[role]).strip(_AROUND_ROLE)
