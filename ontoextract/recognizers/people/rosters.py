"""The people below a caption that names their role, or on the line that names it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.lists.wording import Wording, length, trimmed
from ontoextract.recognizers.people.affiliations import Affiliations
from ontoextract.recognizers.people.entries import Entries, Entry, Sort
from ontoextract.recognizers.people.names import Names
from ontoextract.recognizers.scene import Arguments, Datum, Scene, Value
from ontoextract.text import Span

_LONGEST_CAPTION = 90
_LONGEST_LINE = 4000
_LONGEST_CARD_LINE = 200
_MOST_CARD_LINES = 4
_MOST_LINES_WITHOUT_PERSON = 9
_MOST_LINES_BEFORE_FIRST_PERSON = 5
_MOST_WRAPPED_LINES = 40
_LONGEST_SENTENCE = 600
_TYPED_HEADING = 7
_COMPANY = 3
_UNSEEN = (Role.TITLE, Role.HEADER, Role.MARKUP)
_AROUND_ROLE = " \t:-–—*=~#.·"
_NUMBERING = re.compile(r"(?:\d{1,2}|[IVX]{1,4})\s?[.)·–-]\s*")
_AFTER_ROLE = re.compile(r"(?:\(s\))?[\s:,.–-]*")
_FULL_STOP = re.compile(r"(?:(?<=[a-zà-ÿ]{4})|(?<=\)))\.(?:\s|$)")
_CELL = re.compile(r"[^\t]+")


@dataclass
class Member:
    entry: Entry
    line: Block
    affiliation: Span | None
    card: list[Span] = field(default_factory=list)
    """Possible affiliations on the lines below the name."""


@dataclass
class Roster:
    role: Span | None
    traits: dict[str, float]
    rank: int
    """The level of the heading that opened it, or of the heading over a group of rosters."""
    members: list[Member] = field(default_factory=list)
    waiting: list[Member] = field(default_factory=list)
    """Those on the last line with names, for whom the next lines may speak."""
    idle_lines: int = 0


def find_people(scene: Scene, arguments: Arguments) -> Iterator[Datum]:
    """Each person who is given a `role`, with the facets `value`, `role` and `affiliation`."""
    wording = Wording(scene, arguments)
    return _Reader(wording).people()


class _Reader:
    def __init__(self, wording: Wording) -> None:
        self._wording = wording
        self._page = wording.page
        self._names = Names(wording)
        self._entries = Entries(wording, self._names)
        self._affiliations = Affiliations(wording, self._names)
        self._rosters: list[Roster] = []
        self._open: Roster | None = None

    def people(self) -> Iterator[Datum]:
        blocks, index = self._page.blocks, 0
        while index < len(blocks):
            block = blocks[index]
            if block.role in _UNSEEN or block.region == Region.NAVIGATION:
                self._open = None
            elif self._is_heading(block):
                self._start(block, block, "captioned")
            elif self._open or self._wording.within("role", block):
                index = self._last_wrapped_line(index)
                self._read(block, Span(block.start, min(blocks[index].end, block.start + _LONGEST_LINE)))
            index += 1
        for roster in self._rosters:
            yield from (self._datum(member, roster) for member in roster.members)

    def _is_heading(self, block: Block) -> bool:
        """A word that names the people only where it ends a short caption."""
        if length(block) > _LONGEST_CAPTION // 2 or (block.role != Role.HEADING and length(block) > 20):
            return False
        found = self._wording.within("heading", block)
        return (
            bool(found)
            and found[-1].end >= block.end - 1
            and not self._wording.within("role", block)
            and (
                found[-1].start == block.start
                or (block.role == Role.HEADING and not (self._open and self._open.waiting))
            )
        )

    def _last_wrapped_line(self, index: int) -> int:
        """A line goes on while a bracket is open, and where the next starts with one."""
        blocks, depth = self._page.blocks, 0
        for last in range(index, min(index + _MOST_WRAPPED_LINES, len(blocks) - 1)):
            text, after = self._page[blocks[last]], self._page[blocks[last + 1]]
            depth += text.count("(") - text.count(")")
            is_closed_next = depth > 0 and ")" in after.partition("(")[0]
            if blocks[last].role == Role.HEADING or not (
                is_closed_next or (after.startswith("(") and not text.endswith(")"))
            ):
                return last
        return index

    def _read(self, block: Block, line: Span) -> None:
        entries = self._entries.on(line)
        if entries and self._open and not self._is_section(block, entries):
            self._add(self._open, block, entries)
        elif entries and entries[0].role:
            is_label = entries[0].role.start < entries[0].name.start
            self._add(self._start(entries[0].role, block, "labelled" if is_label else "signed"), block, entries)
        elif not self._read_role(block, line) and self._open:
            self._read_other(self._open, block, line)

    def _is_section(self, block: Block, entries: list[Entry]) -> bool:
        """A heading as high as the roster's own is no person, whatever it looks like."""
        is_high = (
            self._open is not None and block.role == Role.HEADING and block.level <= self._open.rank < _TYPED_HEADING
        )
        return (
            is_high
            and not entries[0].role
            and not entries[0].details
            and not entries[0].is_titled
            and bool(self._open and self._open.members and self._open.members[0].line.level != block.level)
        )

    def _start(self, role: Span | None, block: Block, trait: str) -> Roster:
        rank = block.level if block.role == Role.HEADING else _TYPED_HEADING
        self._open = Roster(role, {trait: 1}, min(rank, self._open.rank) if self._open else rank)
        self._rosters.append(self._open)
        return self._open

    def _read_role(self, block: Block, line: Span) -> bool:
        """A caption, or a sentence that names a role and then its holders."""
        roles = self._wording.within("role", line)
        if not roles:
            return False
        if self._read_sentences(block, line):
            return True
        text = self._page[line]
        if length(line) <= _LONGEST_CAPTION and not text.endswith(".") and not self._wording.within("clause", line):
            if self._is_role_on_card(block):
                for member in self._open.waiting if self._open else ():
                    member.entry.role = line
            elif (
                self._wording.within("otherPeople", line)
                and roles[-1].end < self._wording.within("otherPeople", line)[-1].end
            ):
                self._open = None
            else:
                self._start(line, block, "captioned")
            return True
        if text.endswith(":") or (
            line.end - roles[-1].end < _LONGEST_CAPTION and ":" in self._page.text[roles[-1].end : line.end]
        ):
            if line.end - roles[-1].end < _LONGEST_CAPTION:
                self._start(
                    self._open.role if self._open and not self._open.members else roles[-1], block, "introduced"
                )
                return True
        return False

    def _is_role_on_card(self, block: Block) -> bool:
        """Below the name, where the roster's cards are set out so."""
        roster = self._open
        if not roster or not roster.waiting or roster.idle_lines > 2 or self._page[block].endswith(":"):
            return False
        name = roster.waiting[0].line
        is_name_set_off = name.role == Role.HEADING or (name.emphasised and not block.emphasised)
        return (
            is_name_set_off
            and (block.role == Role.TEXT or block.level > name.level)
            and not roster.waiting[0].entry.role
        )

    def _read_sentences(self, block: Block, line: Span) -> bool:
        text, read_until = self._page.text, 0
        for role in self._wording.within("role", line):
            start = self._after_role(role.end, line)
            if role.start < read_until or start >= line.end or not text[start].isupper():
                continue
            end = min(line.end, start + _LONGEST_SENTENCE)
            stop = _FULL_STOP.search(text, start, end)
            rest = Span(start, stop.start() if stop else end)
            if entries := self._entries.on(rest):
                is_label = role.end - line.start <= _LONGEST_CAPTION // 2 and not self._wording.within(
                    "clause", Span(line.start, start)
                )
                label = Span(line.start, role.end) if is_label else role
                self._add(
                    self._start(label, block, "labelled" if is_label and not stop else "inSentence"), block, entries
                )
                read_until = rest.end
                if not is_label:
                    self._open = None
        return bool(read_until)

    def _after_role(self, position: int, line: Span) -> int:
        gap = _AFTER_ROLE.match(self._page.text, position, line.end)
        position = gap.end() if gap else position
        link = self._wording.at_start("roleLink", Span(position, line.end))
        return (
            self._after_role(link.end, line)
            if link
            and link.end < line.end
            and link.end - line.start < _LONGEST_LINE
            and self._page.text[link.end + 1].isupper()
            else position
        )

    def _add(self, roster: Roster, block: Block, entries: list[Entry]) -> None:
        if self._is_card_line(roster, block, entries):
            self._read_other(roster, block, block)
            return
        if (
            entries[0].role
            and entries[0].role.start < entries[0].name.start
            and roster.members
            and roster.role != entries[0].role
            and "labelled" in roster.traits
        ):
            roster = self._start(entries[0].role, block, "labelled")
        roster.waiting = [Member(entry, block, self._affiliations.among(entry.details)) for entry in entries]
        roster.members += roster.waiting
        roster.idle_lines = 0

    def _is_card_line(self, roster: Roster, block: Block, entries: list[Entry]) -> bool:
        """A body or a town whose name looks like a person's, on the lines below a name."""
        if not roster.waiting or entries[0].is_titled or entries[0].role:
            return False
        first, above = entries[0], roster.waiting[-1]
        has_body = any(self._wording.within("body", piece) for piece in first.details)
        if above.affiliation:
            return not has_body and bool(self._names.place(first.name).towns)
        if has_body and not roster.idle_lines and not above.entry.details and block.role == above.line.role:
            return False
        is_set_otherwise = (block.role, block.emphasised, len(block.ancestors)) != (
            above.line.role,
            above.line.emphasised,
            len(above.line.ancestors),
        )
        earlier = roster.members[-len(roster.waiting) - 1] if len(roster.members) > len(roster.waiting) else None
        has_cards = bool(earlier and earlier.card)
        is_further_line = block.continues and not above.line.continues and has_cards
        is_first_below = not above.card and not roster.idle_lines
        only_country = (
            bool(first.details) and all(map(self._names.is_country, first.details)) and not above.entry.details
        )
        is_within_card = (
            block.continues and (has_cards or bool(above.card)) and not above.line.continues and bool(block.ancestors)
        )
        return (
            bool(self._names.place(first.name).towns)
            or is_within_card
            or (is_set_otherwise and bool(block.ancestors) and roster.idle_lines < _MOST_CARD_LINES)
            or (is_first_below and (is_further_line or has_cards or only_country))
        )

    def _read_other(self, roster: Roster, block: Block, line: Span) -> None:
        """A line without people: more of a card, the caption of a further group, or the roster's end."""
        is_short = length(line) <= _LONGEST_CAPTION
        is_caption = is_short and (block.role == Role.HEADING or self._page[line].endswith(":"))
        is_body = self._wording.within("body", line)
        ends = self._wording.within("otherPeople", line) or self._wording.at_start("section", line)
        is_contact = block.role != Role.HEADING and self._wording.at_start("contact", line)
        if (
            is_short
            and ends
            and not is_body
            and not is_contact
            and (is_caption or block.emphasised or length(line) < 30)
        ):
            self._open = None
        elif is_caption and not is_contact and not self._is_heading_on_card(roster, block):
            self._read_caption(roster, block)
        else:
            self._extend_cards(roster, block, line)
            roster.idle_lines += 1 + (length(line) > _LONGEST_CARD_LINE)
            if roster.idle_lines > (_MOST_LINES_WITHOUT_PERSON if roster.members else _MOST_LINES_BEFORE_FIRST_PERSON):
                self._open = None

    def _is_heading_on_card(self, roster: Roster, block: Block) -> bool:
        if (
            not roster.waiting
            or roster.idle_lines > 1
            or roster.waiting[-1].affiliation
            or self._page[block].endswith(":")
        ):
            return False
        name = roster.waiting[-1].line
        is_acronym = block.level == _TYPED_HEADING and " " not in self._page[block] and self._page[block].isupper()
        is_lesser = name.role == Role.HEADING and block.level > name.level
        return is_acronym or is_lesser or block.continues or bool(self._wording.within("body", block))

    def _read_caption(self, roster: Roster, block: Block) -> None:
        level = block.level if block.role == Role.HEADING else _TYPED_HEADING
        if self._wording.within("duty", block) and level >= roster.rank:
            self._start(block, block, "captioned" if level > roster.rank else "following")
        elif level > roster.rank:
            self._start(roster.role, block, "nested")
        elif level == _TYPED_HEADING and (roster.members or "following" not in roster.traits):
            self._start(roster.role, block, "following")
        else:
            self._open = None

    def _extend_cards(self, roster: Roster, block: Block, line: Span) -> None:
        if roster.idle_lines >= _MOST_CARD_LINES or not roster.waiting:
            return
        name = roster.waiting[0].line
        if (
            block.role == name.role == Role.ITEM
            and not block.continues
            and block.level <= name.level
            and not self._wording.within("body", line)
        ):
            return
        cells = [Span(*cell.span()) for cell in _CELL.finditer(self._page.text, line.start, line.end)]
        is_in_columns = len(cells) == len(roster.waiting) > 1
        for position, member in enumerate(roster.waiting):
            cell = cells[position] if is_in_columns else line
            if (
                not member.affiliation
                and length(cell) <= _LONGEST_CARD_LINE
                and (is_in_columns or not roster.waiting[-1].entry.column)
            ):
                if found := self._affiliations.among(self._entries.pieces(cell)):
                    member.card.append(found)

    def _datum(self, member: Member, roster: Roster) -> Datum:
        page, entry = self._page, member.entry
        affiliation = member.affiliation or self._affiliations.best_of(member.card)
        facets: dict[str, Value] = {"value": page[entry.name]}
        if role := entry.role or roster.role:
            role = trimmed(page.text, role, _AROUND_ROLE, _AROUND_ROLE)
            numbering = _NUMBERING.match(page.text, role.start, role.end)
            facets["role"] = page.text[numbering.end() if numbering else role.start : role.end]
        if affiliation and length(affiliation):
            facets["affiliation"] = page[affiliation]
        traits = {
            **roster.traits,
            "affiliated": bool(affiliation),
            "atBody": bool(affiliation and self._wording.within("body", affiliation)),
            "titled": entry.is_titled,
            "ownRole": bool(entry.role),
            "reachable": any(piece.sort is Sort.CONTACT for piece in entry.details),
            "inCompany": min(len(roster.members) - 1, _COMPANY) / _COMPANY,
        }
        return Datum(entry.name.start, max(entry.name.end, affiliation.end if affiliation else 0), facets, traits)
