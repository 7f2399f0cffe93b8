"""A page in the making: what each format's reader hands to `assemble`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from itertools import count

from ontoextract.page.characters import one_line
from ontoextract.page.model import Region, Role
from ontoextract.page.styled import Styled

LAYOUT_RANK = 7


@dataclass(slots=True, eq=False)
class DraftCell:
    start: int
    """Within its row."""
    end: int
    column: int
    header: "DraftCell | None"


@dataclass(slots=True)
class Line:
    """A block that has no place in the text yet. See `Block` for the fields that they share."""

    content: Styled
    role: Role
    group: int
    level: int = 0
    region: Region = Region.MAIN
    emphasised: bool = False
    continues: bool = False
    ancestors: tuple[int, ...] = ()
    cells: tuple[DraftCell, ...] = ()
    name: str = ""
    indent: int = 0
    bullet: str = ""
    """The kind of typed bullet that was taken off it."""
    set_off: bool = False
    """Underlined, or wrapped in decoration."""
    settled: bool = False
    """Its role is known, whatever it looks like."""

    @property
    def text(self) -> str:
        return self.content.text


@dataclass
class Draft:
    lines: list[Line] = field(default_factory=list)
    markup: list[Line] = field(default_factory=list)
    numbers: Iterator[int] = field(default_factory=count)
    """Fresh numbers for groups and elements."""
    url: str | None = None
    base: str | None = None
    """What links are relative to, if not `url`."""
    language: str | None = None
    written: date | None = None
    is_mail: bool = False
    needs_script: bool = False
    html: str = ""
    faults: list[str] = field(default_factory=list)

    def add(self, role: Role, text: str, name: str = "", group: int | None = None) -> None:
        """Add a value that has no layout: a title, a header or markup."""
        if text := one_line(text):
            group = next(self.numbers) if group is None else group
            line = Line(Styled.of(text), role, group, name=one_line(name), settled=True)
            (self.markup if role is Role.MARKUP else self.lines).append(line)
