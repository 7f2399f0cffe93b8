"""The members of a roster: which lines start a person, and what the lines below add."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ontoextract.common.text import Span
from ontoextract.page.model import Block, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.people.affiliations import Affiliations
from ontoextract.recognizers.people.person_lines import Entry, Line, Lines, Piece, Sort
from ontoextract.recognizers.people.person_names import Names
from ontoextract.recognizers.people.rosters import Roster, Rosters
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.recognizers.span_tools import length, trim_span

_MOST_LINES_BELOW = 4
_LONGEST_LINE_BELOW = 200
_LINES_TO_BIOGRAPHY = 2
_MOST_PARTS_OF_ADDRESS = 2
_MOST_WORDS_WITH_ACRONYM = 2
_CARDS_THAT_MAKE_A_RULE = 2

_COMPANY = 3
_AROUND_ROLE = " \t:-–—*=~#.·_"
_BESIDE_ROLE = re.compile(r"^(?:\d{1,2}|[IVX]{1,4})\s?[.)·–-]\s*|\s\([^()]*\)$")


@dataclass(frozen=True)
class Member:
    name: Piece
    role: Span | None
    affiliation: Span | None


@dataclass
class _Card:
    """A line with names, and the lines below it."""

    head: Line
    below: list[Line] = field(default_factory=list)


class Cards:
    def __init__(self, finders: Finders, names: Names) -> None:
        self._finders = finders
        self._names = names
        self._affiliations = Affiliations(finders, names)

    def members(self, lines: list[Line]) -> list[Member]:
        cards = self._cards(lines)
        are_all_names = all(self._has_only_names(card) for card in cards)
        are_described = len(cards) > 1 and 2 * sum(bool(card.below) for card in cards[:-1]) >= len(cards) - 1
        members: list[Member] = []
        for card in cards:
            entries = [Entry(piece) for piece in card.head.pieces] if are_all_names else card.head.entries
            for entry, lines_below in zip(entries, self._columns(card, len(entries)), strict=True):
                member = self._member(entry, lines_below, are_described or self._is_one_paragraph(card))
                members.append(member if member.affiliation or len(entries) > 1 else self._with_biography(member, card))
        return members

    def _cards(self, lines: list[Line]) -> list[_Card]:
        cards: list[_Card] = []
        for line in lines:
            if line.entries and not (cards and self._belongs_to_card(line, cards)):
                cards.append(_Card(line))
            elif cards:
                cards[-1].below.append(line)
        return cards

    def _belongs_to_card(self, line: Line, cards: list[_Card]) -> bool:
        """The name of a body or a town may look like a person's."""
        card, first = cards[-1], line.entries[0]
        is_open = self._is_bare(card.head)
        if first.name.is_titled or first.role or len(line.entries) > _MOST_PARTS_OF_ADDRESS:
            return False
        if _is_next_item(line.block, card.head.block):
            return False
        if first.is_guessed:
            return is_open or line.style != card.head.style
        if not self._is_bare(line) and self._affiliations.is_named_as_body(line):
            return False
        if self._names.place(first.name).towns:
            return is_open or bool(card.below)
        return is_open and len(card.below) < _MOST_LINES_BELOW and self._is_placed_on_card(line, cards)

    def _is_placed_on_card(self, line: Line, cards: list[_Card]) -> bool:
        """By its lesser style, by its paragraph, or because the cards before have a line in this place."""
        card, head, block = cards[-1], cards[-1].head.block, line.block
        if (head.emphasised or head.role == Role.HEADING) and line.style[:-1] != card.head.style[:-1]:
            return True
        earlier = cards[-_CARDS_THAT_MAKE_A_RULE - 1 : -1]
        has_cards = bool(earlier) and all(other.below and self._is_bare(other.head) for other in earlier)
        is_in_paragraph = block.continues and not head.continues and bool(block.ancestors)
        if card.below:
            is_incomplete = has_cards and len(card.below) < len(earlier[-1].below)
            is_in_element = is_incomplete and _closeness(block, head) > _closeness(head, earlier[-1].head.block)
            is_described = has_cards or self._affiliations.is_named_as_body(card.below[0])
            return is_in_element or (is_in_paragraph and is_described)
        return has_cards or self._adds_country(line, card.head)

    def _is_bare(self, line: Line) -> bool:
        return not any(piece.sort in (Sort.OTHER, Sort.NAME) for piece in line.entries[-1].details)

    def _adds_country(self, line: Line, head: Line) -> bool:
        details = line.entries[0].details
        return bool(details) and not head.entries[-1].details and all(map(self._names.is_country, details))

    def _has_only_names(self, card: _Card) -> bool:
        """Where a whole roster has nothing else, the second name on a line is no affiliation either."""
        pieces = card.head.pieces
        is_plain = all(piece.sort is Sort.NAME for piece in pieces)
        return is_plain and all(
            piece.before in (",", "\t") and not self._names.has_acronym(piece) for piece in pieces[1:]
        )

    def _is_acronym(self, span: Span) -> bool:
        return self._names.has_acronym(span) and len(self._finders.page[span].split()) <= _MOST_WORDS_WITH_ACRONYM

    def _is_one_paragraph(self, card: _Card) -> bool:
        """Or one row above another: the line below then surely speaks of the same people."""
        if not card.below:
            return False
        head, block = card.head.block, card.below[0].block
        is_row = head.role == block.role == Role.ROW
        return is_row or (len(card.head.entries) == 1 and (block.continues or head.role == Role.HEADING))

    def _columns(self, card: _Card, count: int) -> list[list[list[Piece]]]:
        """For each person, the pieces of each line below: those in the same column, where there are columns."""
        columns: list[list[list[Piece]]] = [[] for _ in range(count)]
        is_row = any("\t" in piece.before for piece in card.head.pieces[1:]) and count > 1
        for line in card.below[:_MOST_LINES_BELOW]:
            cells = _cells(line.pieces) if is_row else [line.pieces] * count
            if len(cells) == count and (is_row or self._may_describe(line, card.head)):
                for column, cell in zip(columns, cells, strict=True):
                    column.append(cell)
        return columns

    def _may_describe(self, line: Line, head: Line) -> bool:
        block = line.block
        is_apart = _is_next_item(block, head.block) and not self._finders.within("body", line)
        is_prose = length(line) > _LONGEST_LINE_BELOW or self._finders.within("clause", line)
        return block.region == head.block.region and not is_apart and not is_prose

    def _member(self, entry: Entry, below: list[list[Piece]], is_sure_below: bool) -> Member:
        """Unless cards are the rule, a line below must say by its words that it names a body."""
        affiliations = self._affiliations
        role = entry.role or next((pieces[0] for pieces in below if pieces and pieces[0].sort is Sort.ROLE), None)
        found = (affiliation for pieces in below if (affiliation := affiliations.among(pieces)))
        plausible = (
            span for span in found if is_sure_below or affiliations.is_named_as_body(span) or self._is_acronym(span)
        )
        return Member(entry.name, role, affiliations.among(entry.details) or affiliations.best_of(plausible))

    def _with_biography(self, member: Member, card: _Card) -> Member:
        found = (self._affiliations.in_biography(line) for line in (card.head, *card.below[:_LINES_TO_BIOGRAPHY]))
        return replace(member, affiliation=next(filter(None, found), None))


def _is_next_item(block: Block, head: Block) -> bool:
    is_same_list = block.role == head.role == Role.ITEM and block.level <= head.level
    return is_same_list and not block.continues and block.emphasised == head.emphasised


def _closeness(one: Block, other: Block) -> int:
    return len(set(one.ancestors) & set(other.ancestors))


def _cells(pieces: list[Piece]) -> list[list[Piece]]:
    cells: list[list[Piece]] = []
    for piece in pieces:
        if not cells or "\t" in piece.before:
            cells.append([])
        cells[-1].append(piece)
    return cells


def find_people(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each person who is given a `role`, with the facets `value`, `role` and `affiliation`.

    One trait tells how the role is given: `captioned` above the names, `labelled` before them, `signed` after one,
    `inSentence`, `introduced` by a sentence, or by an earlier caption, with another one `nested` in it or `following`.
    The others are `affiliated`, `atBody`, `titled` and `inCompany`.
    """
    finders = Finders(scene, arguments)
    names = Names(finders)
    cards = Cards(finders, names)
    for roster in Rosters(finders, Lines(finders, names)).find():
        members = cards.members(roster.lines)
        company = min(len(members) - 1, _COMPANY) / _COMPANY
        yield from (_datum(finders, member, roster, company) for member in members)


def _datum(finders: Finders, member: Member, roster: Roster, company: float) -> Datum:
    page, name, affiliation = finders.page, member.name, member.affiliation
    facets: dict[str, Value] = {"value": page[name]}
    if (role := member.role or roster.role) and (text := _role_name(finders, role)):
        facets["role"] = text
    if affiliation and length(affiliation) > 0:
        facets["affiliation"] = page[affiliation]
    traits = {
        roster.opening: 1,
        "affiliated": "affiliation" in facets,
        "atBody": bool(affiliation and finders.within("body", affiliation)),
        "titled": name.is_titled,
        "inCompany": company,
    }
    return Datum(name.start, max(name.end, affiliation.end if affiliation else 0), facets, traits)


def _role_name(finders: Finders, role: Span) -> str:
    """Without its number, and without a closing remark, unless the remark is what names the role."""
    page = finders.page
    role = trim_span(page.text, role, _AROUND_ROLE, _AROUND_ROLE)
    bracket = page.text.rfind("(", role.start, role.end)
    if bracket > 0 and not finders.within("role", Span(role.start, bracket)) and finders.within("role", role):
        return page.text[bracket + 1 : role.end].rstrip(")")
    return _BESIDE_ROLE.sub("", page[role]).strip(_AROUND_ROLE)
