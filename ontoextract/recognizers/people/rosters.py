"""The stretches of a page that list the holders of a role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import Block, Region, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_layouts import LONGEST_CAPTION, TYPED_HEADING
from ontoextract.recognizers.people.person_lines import Line, Lines
from ontoextract.recognizers.span_tools import length

_SHORT_CAPTION = 40
_PROSE = 200
_LONGEST_SENTENCE = 600
_MOST_LINES_AFTER_PERSON = 9
_MOST_LINES_BEFORE_FIRST_PERSON = 5
_MOST_LINES_ON_CARD = 3
_UNSEEN = (Role.TITLE, Role.HEADER, Role.MARKUP)
_AFTER_ROLE = re.compile(r"(?:\(s\))?[\s:,.–-]*")
# Names and affiliations are full of abbreviations, and old mail has question marks in place of accents.
_SENTENCE_END = sentence_end(
    ".", min_lower_case=4, known_abbreviations=["Profa", "profa"], needs_capital=False, at_text_end=True
)
_COLON = re.compile(r":(?: |$)")
_REST_OF_ADDRESS = re.compile(r"[\w.-]{0,30}(?:@|\.[a-z]{2,4}\b|/\w)")


@dataclass
class Roster:
    role: Span | None
    opening: str
    """The trait that tells how it is introduced."""
    rank: int
    """The level of the highest heading among those of the rosters that it follows on from."""
    lines: list[Line] = field(default_factory=list)
    last_person: Line | None = None
    idle_lines: int = 0

    def add(self, line: Line) -> None:
        self.lines.append(line)
        if line.entries:
            self.last_person, self.idle_lines = line, 0
        else:
            self.idle_lines += 1 + (length(line) > _PROSE)

    @property
    def is_spent(self) -> bool:
        return self.idle_lines > (_MOST_LINES_AFTER_PERSON if self.last_person else _MOST_LINES_BEFORE_FIRST_PERSON)


class Rosters:
    """One pass over the page, in which a roster is open from its caption to the next section."""

    def __init__(self, finders: Finders, lines: Lines) -> None:
        self._finders = finders
        self._page = finders.page
        self._lines = lines
        self._found: list[Roster] = []
        self._open: Roster | None = None

    def find(self) -> list[Roster]:
        page, whole = self._page, Span(0, len(self._page.text))
        cues = (*self._finders.within("role", whole), *self._finders.within("heading", whole))
        index = 0
        for cued in sorted({page.index_at(cue.start) for cue in cues}):
            if cued >= index:
                index = self._read(cued)
                while self._open and not self._open.is_spent and index < len(page.blocks):
                    index = self._read(index)
                self._open = None
        return self._found

    def _read(self, index: int) -> int:
        """Gives the index of the next line."""
        block = self._page.blocks[index]
        if block.region != self._page.blocks[index - 1].region:
            self._open = None
        if block.role in _UNSEEN or block.region == Region.NAVIGATION:
            self._open = None
        elif self._is_general_heading(block):
            self._start(block, block, "captioned")
        elif not self._open and length(block) > _PROSE:
            if not self._read_sentences(index):
                self._read_announcement(block)
        elif self._open or self._roles(block):
            line = self._lines.at(index)
            self._read_line(index, line)
            return line.after
        return index + 1

    def _read_line(self, index: int, line: Line) -> None:
        first = line.entries[0] if line.entries else None
        if first and first.is_labelled:
            self._start(first.role, line.block, "captioned" if self._has_caption() else "labelled").add(line)
        elif first and self._open and self._goes_on(self._open, line):
            self._open.add(line)
        elif first and first.role:
            self._start(None, line.block, "signed").add(line)
            self._open = None
        elif self._roles(line) and self._read_role(index, line):
            return
        elif self._open:
            self._read_other(self._open, line)

    def _start(self, role: Span | None, block: Block, opening: str) -> Roster:
        self._open = Roster(role, opening, min(_rank(block), self._open.rank if self._open else TYPED_HEADING))
        self._found.append(self._open)
        return self._open

    def _has_caption(self) -> bool:
        return self._open is not None and self._open.opening == "captioned"

    def _roles(self, span: Span) -> Sequence[Span]:
        roles = self._finders.within("role", span)
        return [role for role in roles if not _REST_OF_ADDRESS.match(self._page.text, role.end)]

    def _is_general_heading(self, block: Block) -> bool:
        """Its word names the people only as a whole line, or at the end of a heading outside a roster."""
        found = self._finders.within("heading", block) if length(block) <= _SHORT_CAPTION else ()
        if not found or found[-1].end < block.end - 1 or self._roles(block):
            return False
        is_heading = block.role == Role.HEADING and not self._open
        return is_heading or (found[-1].start == block.start and block.role != Role.ITEM)

    def _goes_on(self, roster: Roster, line: Line) -> bool:
        """A bare name must stand where the others do: a section's heading may look like one."""
        first, block, above = line.entries[0], line.block, roster.last_person
        if first.details or first.name.is_titled or not above:
            return True
        if roster.opening == "labelled":
            return block.group == above.block.group and not roster.idle_lines
        return _rank(block) > roster.rank or _rank(block) == _rank(above.block) or roster.rank == TYPED_HEADING

    # Lines that name a role

    def _read_role(self, index: int, line: Line) -> bool:
        remark = (
            self._page.text.find(" (", self._roles(line)[0].end, line.end) if self._page[line].endswith(")") else -1
        )
        caption = Span(line.start, remark) if remark > 0 else line
        is_caption = length(caption) <= LONGEST_CAPTION and not self._finders.within("clause", caption)
        if self._read_sentences(index):
            return True
        if not is_caption or self._page[line].endswith("."):
            return self._read_announcement(line.block)
        if self._open and self._is_role_on_card(self._open, line):
            self._open.add(line)
        elif self._open or not self._read_signature(index, line):
            self._start(line, line.block, "captioned")
        return True

    def _is_role_on_card(self, roster: Roster, line: Line) -> bool:
        """Below the name, where names stand out more than roles do, or where no other name comes next."""
        above, block = roster.last_person, line.block
        if not above or roster.idle_lines >= _MOST_LINES_ON_CARD or self._page[line].endswith(":"):
            return False
        if _prominence(above.block) != _prominence(block):
            return _prominence(above.block) > _prominence(block) and above.block.role != Role.ITEM
        has_such_cards = any(
            self._roles(earlier) for earlier in roster.lines[-_MOST_LINES_AFTER_PERSON:] if not earlier.entries
        )
        return not above.entries[-1].details and (has_such_cards or not self._is_person(line.after))

    def _is_person(self, index: int) -> bool:
        return index < len(self._page.blocks) and bool(self._lines.at(index).entries)

    def _read_signature(self, index: int, line: Line) -> bool:
        """A paragraph with a name on its first line, and the role further down."""
        blocks, first = self._page.blocks, index
        while first > max(index - _MOST_LINES_ON_CARD, 0) and blocks[first].continues:
            first -= 1
        if first == index or blocks[first].continues or self._is_person(line.after) or not self._is_person(first):
            return False
        roster = self._start(line, line.block, "signed")
        for above in range(first, index):
            roster.add(self._lines.at(above))
        self._open = None
        return True

    def _read_sentences(self, index: int) -> bool:
        """Sentences that name a role and then its holders."""
        block, read_until = self._page.blocks[index], 0
        for role in self._roles(block):
            if role.start >= read_until and (holders := self._holders(index, role)):
                is_label = role.end - block.start <= _SHORT_CAPTION and not self._finders.within("clause", block)
                is_label = is_label and not self._finders.within("roleLink", Span(block.start, holders.start))
                label = Span(block.start, role.end) if is_label else role
                self._start(label, block, "labelled" if is_label else "inSentence").add(holders)
                self._open, read_until = self._open if is_label else None, holders.end
        return bool(read_until)

    def _read_announcement(self, block: Block) -> bool:
        """A sentence that ends with a role and a colon, perhaps with an address after that."""
        for role in self._roles(block)[-1:]:
            if block.end - role.end < LONGEST_CAPTION and _COLON.search(self._page.text, role.end, block.end):
                if not self._open or self._open.last_person:
                    self._start(role, block, "introduced")
                return True
        return False

    def _holders(self, index: int, role: Span) -> Line | None:
        block, text = self._page.blocks[index], self._page.text
        start = self._after_gap(role.end, block)
        if (link := self._finders.at_start("roleLink", Span(start, block.end))) is not None:
            start = self._after_gap(link.end, block)
        is_one_phrase = start == role.end + 1 and (block.role == Role.HEADING or self._page[role].isupper())
        if start == block.end or not text[start].isupper() or is_one_phrase:
            return None
        end = min(block.end, start + _LONGEST_SENTENCE)
        stop = _SENTENCE_END.search(text, start, end)
        line = self._lines.part(index, Span(start, stop.start() if stop else end), index + 1)
        return line if line.entries else None

    def _after_gap(self, position: int, block: Block) -> int:
        gap = _AFTER_ROLE.match(self._page.text, position, block.end)
        return gap.end() if gap else position

    # Other lines of an open roster

    def _read_other(self, roster: Roster, line: Line) -> None:
        """More of a card, the caption of a further group, or the roster's end."""
        finders, block = self._finders, line.block
        is_caption = length(line) <= LONGEST_CAPTION and (block.role == Role.HEADING or self._page[line].endswith(":"))
        is_section = is_caption and _rank(block) <= roster.rank < TYPED_HEADING
        is_contact = finders.at_start("contact", line) and _rank(block) >= min(roster.rank + 1, TYPED_HEADING)
        if not is_section and (is_contact or finders.within("body", line)):
            roster.add(line)
        elif self._ends_roster(roster, line, is_caption):
            self._open = None
        elif (is_caption and not self._is_heading_on_card(roster, line)) or self._is_plain_caption(roster, line):
            self._read_caption(roster, block)
        else:
            roster.add(line)

    def _ends_roster(self, roster: Roster, line: Line, is_caption: bool) -> bool:
        finders = self._finders
        if not (is_caption or length(line) <= _SHORT_CAPTION or self._page[line].endswith(":")):
            return False
        is_subordinate_duty = is_caption and _rank(line.block) > roster.rank and finders.within("duty", line)
        return bool(
            finders.within("otherPeople", line) or (finders.at_start("section", line) and not is_subordinate_duty)
        )

    def _is_plain_caption(self, roster: Roster, line: Line) -> bool:
        """A duty on a line of its own, between two people whose lines say all."""
        is_complete = roster.last_person is None or bool(roster.last_person.entries[-1].details)
        is_duty = length(line) <= _SHORT_CAPTION and self._finders.at_start("duty", line)
        return bool(is_duty) and is_complete and self._is_person(line.after)

    def _is_heading_on_card(self, roster: Roster, line: Line) -> bool:
        above, text = roster.last_person, self._page[line]
        if not above or roster.idle_lines >= _MOST_LINES_ON_CARD or text.endswith(":"):
            return False
        is_acronym = line.block.level == TYPED_HEADING and text.isupper() and " " not in text
        is_wanted = not above.entries[-1].details and roster.idle_lines <= 1
        return _prominence(line.block) < _prominence(above.block) or (
            is_wanted and (is_acronym or line.block.continues)
        )

    def _read_caption(self, roster: Roster, block: Block) -> None:
        rank = _rank(block)
        is_duty = bool(self._finders.within("duty", block))
        if rank > roster.rank:
            self._start(block if is_duty else roster.role, block, "captioned" if is_duty else "nested")
        elif rank == TYPED_HEADING and (roster.last_person or roster.opening != "following"):
            self._start(block if is_duty else roster.role, block, "introduced" if is_duty else "following")
        else:
            self._open = None


def _rank(block: Block) -> int:
    return block.level if block.role == Role.HEADING else TYPED_HEADING


def _prominence(block: Block) -> tuple[bool, int, bool]:
    return block.role == Role.HEADING, -_rank(block), block.emphasised
