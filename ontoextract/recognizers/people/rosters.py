"""Find rosters: the parts of a page that list the holders of a role."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ontoextract.common.sentences import sentence_end
from ontoextract.common.text import Span
from ontoextract.page.model import IMPLICIT_HEADING_LEVEL, Block, Region, Role
from ontoextract.recognizers.finders import Finders
from ontoextract.recognizers.lists.list_layouts import MAX_CAPTION_CHARACTERS
from ontoextract.recognizers.people.person_lines import PersonEntry, PersonLine, PersonLines
from ontoextract.recognizers.span_tools import length

_MAX_SHORT_CAPTION_CHARACTERS = 40
_MIN_PROSE_CHARACTERS = 200
_MAX_SENTENCE_CHARACTERS = 600
_MAX_LINES_AFTER_PERSON = 9
_MAX_LINES_BEFORE_FIRST_PERSON = 5
_MAX_LINES_ON_CARD = 3
_MAX_SIGNATORIES = 6
_ROLES_OUTSIDE_BODY = (Role.TITLE, Role.HEADER, Role.MARKUP)
_AFTER_ROLE = re.compile(r"(?:\(s\)| \([^()]{1,40}\)(?=:))?[\s:,.–-]*")
# Names and affiliations are full of abbreviations, and old mail has question marks in place of accents.
_SENTENCE_END = sentence_end(
    ".", min_lower_case=4, known_abbreviations=["Profa", "profa"], needs_capital=False, at_text_end=True
)
_COLON = re.compile(r":(?: |$)")
_REST_OF_ADDRESS = re.compile(r"[\w.-]{0,30}(?:@|\.[a-z]{2,4}\b|/\w)")


@dataclass
class RoleRoster:
    """A role and the lines that list its holders."""

    role: Span | None
    opening: str
    """The name of the trait that says how it is introduced."""
    rank: int
    """The level of the highest heading among its own and those of the rosters directly before it."""
    parent: "RoleRoster | None" = None
    """The committee within which the role is held, if the role's own name does not say."""
    enclosing: "RoleRoster | None" = None
    """The nearest caption above that has no people of its own."""
    lines: list[PersonLine] = field(default_factory=list)
    last_person: PersonLine | None = None
    idle_lines: int = 0
    """The number of lines since the last person. A long paragraph counts twice."""

    def add(self, line: PersonLine) -> None:
        self.lines.append(line)
        if line.entries:
            self.last_person, self.idle_lines = line, 0
        else:
            self.idle_lines += 2 if length(line) > _MIN_PROSE_CHARACTERS else 1

    @property
    def has_ended(self) -> bool:
        """Whether so many lines have had no person that the roster must have ended."""
        return self.idle_lines > (_MAX_LINES_AFTER_PERSON if self.last_person else _MAX_LINES_BEFORE_FIRST_PERSON)


class RosterFinder:
    """Finds the rosters in one pass over a page. A roster is open from its caption to the next section."""

    def __init__(self, finders: Finders, lines: PersonLines) -> None:
        self._finders = finders
        self._page = finders.page
        self._lines = lines
        self._found: list[RoleRoster] = []
        self._open: RoleRoster | None = None

    def find(self) -> list[RoleRoster]:
        page, whole = self._page, Span(0, len(self._page.text))
        cues = (*self._finders.within("role", whole), *self._finders.within("heading", whole))
        index = 0
        for cued in sorted({page.index_at(cue.start) for cue in cues}):
            if cued >= index:
                index = self._read_block(cued)
                while self._open and not self._open.has_ended and index < len(page.blocks):
                    index = self._read_block(index)
                self._open = None
        return self._found

    def _read_block(self, index: int) -> int:
        """Process the block at this index, and return the index of the next line."""
        block = self._page.blocks[index]
        if block.region != self._page.blocks[index - 1].region:
            self._open = None
        if block.role in _ROLES_OUTSIDE_BODY or block.region == Region.NAVIGATION:
            self._open = None
        elif self._is_general_heading(block):
            self._start(block, block, "captioned")
        elif not self._open and length(block) > _MIN_PROSE_CHARACTERS:
            if not self._read_sentences(index):
                self._read_announcement(block)
        elif self._open or self._roles(block):
            line = self._lines.at(index)
            self._read_line(index, line)
            return line.after
        return index + 1

    def _read_line(self, index: int, line: PersonLine) -> None:
        first = line.entries[0] if line.entries else None
        if first and first.label:
            self._start(first.label, line.block, "captioned" if self._has_caption() else "labelled").add(line)
        elif first and self._open and self._is_past_label(self._open, line):
            committee = self._open.parent or self._open.enclosing
            opening = committee.opening if committee else self._open.opening
            self._start(committee.role if committee else None, line.block, opening).add(line)
        elif first and self._open and self._continues(self._open, line):
            self._open.add(line)
        elif first and first.role and not (first.is_guessed and line.block.role == Role.HEADING):
            self._start(None, line.block, "signed").add(line)
            self._open = None
        elif self._roles(line) and self._read_role(index, line):
            return
        elif self._open:
            self._read_other(self._open, line)

    def _start(self, role: Span | None, block: Block, opening: str) -> RoleRoster:
        above = self._open
        rank = min(_rank(block), above.rank if above else IMPLICIT_HEADING_LEVEL)
        enclosing = above.enclosing if above and above.last_person else above
        self._open = RoleRoster(role, opening, rank, self._committee_of(role) if role else None, enclosing)
        self._found.append(self._open)
        return self._open

    def _committee_of(self, role: Span) -> RoleRoster | None:
        """Return the roster above a caption or label that means little alone, such as "Chair" or "Members"."""
        finders, above = self._finders, self._open
        if above is None:
            return None
        if finders.covers("bareRole", role):
            is_within = self._is_label(role) or (not above.last_person and names_one_holder(finders, role))
            return above.parent or (above if is_within else None)
        if not finders.within("subgroup", role) or self._roles(role):
            return None
        follows_chairs = above.role and finders.covers("bareRole", above.role) and finders.covers("subgroup", role)
        return above.parent or (above.enclosing if follows_chairs else None) or above

    def _is_label(self, role: Span) -> bool:
        """Return whether names follow the role on its line."""
        return self._page.blocks[self._page.index_at(role.start)].end > role.end + 1

    def _is_past_label(self, roster: RoleRoster, line: PersonLine) -> bool:
        """Return whether the line is no longer under the label of the line above, as a list after "Chair: X"."""
        above, role = roster.last_person, roster.role
        if not above or not role or not above.entries[0].label:
            return False
        is_sole = names_one_holder(self._finders, role)
        is_new_list = line.block.role == Role.ITEM and above.block.role != Role.ITEM
        if is_sole and (roster.parent or roster.enclosing):
            return bool(line.entries[0].details) or not above.entries[-1].details or not line.block.continues
        return is_new_list and (is_sole or roster.parent is not None)

    def _has_caption(self) -> bool:
        return self._open is not None and self._open.opening == "captioned"

    def _roles(self, span: Span) -> Sequence[Span]:
        """Return the mentions of roles in the span, except those inside a URL or mail address."""
        roles = self._finders.within("role", span)
        return [role for role in roles if not _REST_OF_ADDRESS.match(self._page.text, role.end)]

    def _is_general_heading(self, block: Block) -> bool:
        """Return whether a `heading` word, which names no role, introduces a roster.

        It does so only as a whole line, or at the end of a heading outside any roster.
        """
        if length(block) > _MAX_SHORT_CAPTION_CHARACTERS:
            return False
        found = self._finders.within("heading", block)
        if not found or found[-1].end < block.end - 1 or self._roles(block):
            return False
        is_heading = block.role == Role.HEADING and not self._open
        return is_heading or (found[-1].start == block.start and block.role != Role.ITEM)

    def _continues(self, roster: RoleRoster, line: PersonLine) -> bool:
        """Return whether the line continues the roster.

        A section's heading can look like a name, so a bare name must be placed like the others.
        """
        first, block, above = line.entries[0], line.block, roster.last_person
        if first.details or first.name.is_titled or not above:
            return True
        if block.role == Role.HEADING and self._is_above_organisation(line):
            return True
        if roster.opening == "labelled":
            return block.group == above.block.group and not roster.idle_lines
        return _rank(block) > roster.rank or _rank(block) == _rank(above.block) or roster.rank == IMPLICIT_HEADING_LEVEL

    def _is_above_organisation(self, line: PersonLine) -> bool:
        below = self._page.blocks[line.after : line.after + 1]
        return any(
            length(block) <= MAX_CAPTION_CHARACTERS and self._finders.within("university", block) for block in below
        )

    # Lines that name a role

    def _read_role(self, index: int, line: PersonLine) -> bool:
        """Process a line that mentions a role, and return whether it was used."""
        remark = -1
        if self._page[line].endswith(")"):
            remark = self._page.text.find(" (", self._roles(line)[0].end, line.end)
        caption = Span(line.start, remark) if remark > 0 else line
        is_caption = length(caption) <= MAX_CAPTION_CHARACTERS and not self._finders.within("clause", caption)
        if self._read_sentences(index):
            return True
        if not is_caption or self._page[line].endswith("."):
            return self._read_announcement(line.block)
        if self._open and self._is_role_on_card(self._open, line):
            self._open.add(line)
        elif self._open or not self._read_signature(index, line):
            self._start(line, line.block, "captioned")
        return True

    def _is_role_on_card(self, roster: RoleRoster, line: PersonLine) -> bool:
        """Return whether the role belongs to the name above it, and is not a caption.

        That is so if names are more prominent than roles, or if no other name comes next.
        """
        above, block = roster.last_person, line.block
        if not above or roster.idle_lines >= _MAX_LINES_ON_CARD or self._page[line].endswith(":"):
            return False
        caption = self._page.blocks[self._page.index_at(roster.role.start)] if roster.role else None
        is_like_caption = caption and block.role == Role.HEADING and _prominence(caption) == _prominence(block)
        if is_like_caption and self._is_person(line.after) and not names_one_holder(self._finders, line):
            return False
        if _prominence(above.block) != _prominence(block):
            return _prominence(above.block) > _prominence(block) and above.block.role != Role.ITEM
        has_such_cards = any(
            self._roles(earlier) for earlier in roster.lines[-_MAX_LINES_AFTER_PERSON:] if not earlier.entries
        )
        return not above.entries[-1].details and (has_such_cards or not self._is_person(line.after))

    def _is_person(self, index: int) -> bool:
        return index < len(self._page.blocks) and bool(self._lines.at(index).entries)

    def _read_signature(self, index: int, line: PersonLine) -> bool:
        """Read a paragraph that opens with a name and has the role further down, or names right above the role."""
        blocks, first = self._page.blocks, index
        while first > max(index - _MAX_LINES_ON_CARD, 0) and blocks[first].continues:
            first -= 1
        if first == index and blocks[index].role == Role.TEXT and not blocks[index].emphasised:
            while first > max(index - _MAX_SIGNATORIES, 0) and self._is_signatory(first - 1):
                first -= 1
        if first == index or blocks[first].continues or self._is_person(line.after) or not self._is_person(first):
            return False
        roster = self._start(line, line.block, "signed")
        for above in range(first, index):
            roster.add(self._lines.at(above))
        self._open = None
        return True

    def _is_signatory(self, index: int) -> bool:
        block = self._page.blocks[index]
        return block.role == Role.TEXT and length(block) <= MAX_CAPTION_CHARACTERS and self._is_person(index)

    def _read_sentences(self, index: int) -> bool:
        """Read the sentences that name a role and then its holders. Return whether there were any."""
        block, read_until = self._page.blocks[index], 0
        for role in self._roles(block):
            if role.start >= read_until and (holders := self._holders(index, role)):
                is_label = role.end - block.start <= _MAX_SHORT_CAPTION_CHARACTERS and not self._finders.within(
                    "clause", block
                )
                is_label = is_label and not self._finders.within("roleLink", Span(block.start, holders.start))
                label = Span(block.start, role.end) if is_label else role
                self._start(label, block, "labelled" if is_label else "inSentence").add(holders)
                read_until = holders.end
                if not is_label:
                    self._open = None
        return bool(read_until)

    def _read_announcement(self, block: Block) -> bool:
        """Read a sentence that ends with a role, a colon and perhaps an address, if this is one."""
        roles = self._roles(block)
        if not roles:
            return False
        role = roles[-1]
        if block.end - role.end >= MAX_CAPTION_CHARACTERS or not _COLON.search(self._page.text, role.end, block.end):
            return False
        if not self._open or self._open.last_person:
            self._start(role, block, "introduced")
        return True

    def _holders(self, index: int, role: Span) -> PersonLine | None:
        """Return the rest of the role's sentence if it lists people."""
        block, text = self._page.blocks[index], self._page.text
        start = self._after_gap(role.end, block)
        if (link := self._finders.at_start("roleLink", Span(start, block.end))) is not None:
            start = self._after_gap(link.end, block)
        is_one_phrase = start == role.end + 1 and (block.role == Role.HEADING or self._page[role].isupper())
        if start == block.end or not text[start].isupper() or is_one_phrase:
            return None
        end = min(block.end, start + _MAX_SENTENCE_CHARACTERS)
        stop = _SENTENCE_END.search(text, start, end)
        line = self._lines.part(index, Span(start, stop.start() if stop else end), index + 1)
        return line if line.entries and not self._is_organisation(line.entries[0]) else None

    def _is_organisation(self, entry: PersonEntry) -> bool:
        """Return whether the name only starts an organisation's, as in "organised by Jawaharlal Nehru University"."""
        return entry.is_guessed and not entry.name.is_titled and bool(self._finders.at_start("body", entry.details[0]))

    def _after_gap(self, position: int, block: Block) -> int:
        gap = _AFTER_ROLE.match(self._page.text, position, block.end)
        return gap.end() if gap else position

    # Other lines of an open roster

    def _read_other(self, roster: RoleRoster, line: PersonLine) -> None:
        """Process a line with no name or role: more of a card, the caption of a group, or the roster's end."""
        finders, block = self._finders, line.block
        is_caption = length(line) <= MAX_CAPTION_CHARACTERS and (
            block.role == Role.HEADING or self._page[line].endswith(":")
        )
        is_section = is_caption and _rank(block) <= roster.rank < IMPLICIT_HEADING_LEVEL
        is_contact = finders.at_start("contact", line) and _rank(block) >= min(roster.rank + 1, IMPLICIT_HEADING_LEVEL)
        if not is_section and (is_contact or finders.within("body", line)):
            roster.add(line)
        elif self._ends_roster(roster, line, is_caption):
            self._open = None
        elif (is_caption and not self._is_heading_on_card(roster, line)) or self._is_plain_caption(roster, line):
            self._read_caption(roster, block)
        else:
            roster.add(line)

    def _ends_roster(self, roster: RoleRoster, line: PersonLine, is_caption: bool) -> bool:
        finders = self._finders
        if not (is_caption or length(line) <= _MAX_SHORT_CAPTION_CHARACTERS or self._page[line].endswith(":")):
            return False
        is_subordinate_duty = is_caption and _rank(line.block) > roster.rank and finders.within("duty", line)
        return bool(
            finders.within("otherPeople", line) or (finders.at_start("section", line) and not is_subordinate_duty)
        )

    def _is_plain_caption(self, roster: RoleRoster, line: PersonLine) -> bool:
        """Return whether the line is only a duty, and stands between two people with complete lines."""
        is_complete = roster.last_person is None or bool(roster.last_person.entries[-1].details)
        is_duty = length(line) <= _MAX_SHORT_CAPTION_CHARACTERS and self._finders.at_start("duty", line)
        return bool(is_duty) and is_complete and self._is_person(line.after)

    def _is_heading_on_card(self, roster: RoleRoster, line: PersonLine) -> bool:
        above, text = roster.last_person, self._page[line]
        if not above or roster.idle_lines >= _MAX_LINES_ON_CARD or text.endswith(":"):
            return False
        is_acronym = line.block.level == IMPLICIT_HEADING_LEVEL and text.isupper() and " " not in text
        lacks_affiliation = not above.entries[-1].details and roster.idle_lines <= 1
        return _prominence(line.block) < _prominence(above.block) or (
            lacks_affiliation and (is_acronym or line.block.continues)
        )

    def _read_caption(self, roster: RoleRoster, block: Block) -> None:
        rank = _rank(block)
        is_duty = bool(self._finders.within("duty", block))
        if rank > roster.rank:
            self._start(block if is_duty else roster.role, block, "captioned" if is_duty else "nested")
        elif rank == IMPLICIT_HEADING_LEVEL and (roster.last_person or roster.opening != "following"):
            self._start(block if is_duty else roster.role, block, "introduced" if is_duty else "following")
        else:
            self._open = None


def names_one_holder(finders: Finders, role: Span) -> bool:
    """Return whether the role's name is in the singular."""
    return any(word.end == role.end for word in finders.within("soleHolder", role))


def _rank(block: Block) -> int:
    return block.level if block.role == Role.HEADING else IMPLICIT_HEADING_LEVEL


def _prominence(block: Block) -> tuple[bool, int, bool]:
    return block.role == Role.HEADING, -_rank(block), block.emphasised
