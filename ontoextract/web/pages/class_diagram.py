"""A class diagram, laid out as trees that grow to the right, so that no lines cross.

A subclass or a link that would close a loop is written inside its class's box instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import local_name
from ontoextract.web.ontology_reference import Entry, Reference

# In pixels. The text is monospaced, so its width is known.
LETTER, LINE, HEAD, PADDING = 7, 16, 24, 8
_GAP, _TRUNK, _LEAST_EDGE = 10, 18, 22


@dataclass
class Box:
    entry: Entry
    link: NamedNode | None = None
    """The property that leads to it from the box on its left. Without one, it is a subclass of that."""
    lines: list[tuple[NamedNode, str, str]] = field(default_factory=list)
    """A term, its name, and a note."""
    children: "list[Box]" = field(default_factory=list)
    x: int = 0
    y: int = 0
    edge: str = ""
    """The SVG path that leads to it."""

    @property
    def name(self) -> str:
        return local_name(self.entry.iri)

    @property
    def link_name(self) -> str:
        return local_name(self.link) if self.link else ""

    @property
    def width(self) -> int:
        letters = max([len(self.name) + 1, *(len(name + note) for _, name, note in self.lines)])
        return letters * LETTER + 2 * PADDING

    @property
    def height(self) -> int:
        return HEAD + (len(self.lines) * LINE + PADDING if self.lines else 0)

    def tree(self) -> "Iterator[Box]":
        yield self
        for child in self.children:
            yield from child.tree()


@dataclass(frozen=True)
class Diagram:
    boxes: list[Box]
    width: int
    height: int


def class_diagram(reference: Reference) -> Diagram:
    roots, bottom = _forest(reference), 1
    for root in roots:
        bottom = _place(root, 1, bottom) + _GAP
    boxes = [box for root in roots for box in root.tree()]
    return Diagram(boxes, max((box.x + box.width for box in boxes), default=0) + 1, bottom)


def _forest(reference: Reference) -> list[Box]:
    """Each tree starts at the most general class that is left, and of those at the one with the most properties."""
    waiting = {entry.iri: entry for entry in reference.classes}
    roots = []

    def rank(entry: Entry) -> tuple[bool, int]:
        return waiting.keys().isdisjoint(entry.parents), sum(entry.iri in it.domain for it in reference.properties)

    while waiting:
        roots.append(Box(waiting.pop(max(waiting.values(), key=rank).iri)))
        reached = [roots[-1]]
        for box in reached:
            _fill(box, reference, waiting)
            reached += box.children
    return roots


def _fill(box: Box, reference: Reference, waiting: dict[NamedNode, Entry]) -> None:
    iri = box.entry.iri
    for subclass in (it for it in reference.classes if iri in it.parents):
        if subclass.iri in waiting:
            box.children.append(Box(waiting.pop(subclass.iri)))
        else:
            box.lines.append((subclass.iri, local_name(subclass.iri), " (subclass)"))
    for property_ in (it for it in reference.properties if iri in it.domain):
        target = waiting.get(property_.range[0]) if len(property_.range) == 1 else None
        if target and waiting.keys().isdisjoint(target.parents):
            box.children.append(Box(waiting.pop(target.iri), property_.iri))
        else:
            kinds = " | ".join(map(local_name, property_.range))
            box.lines.append((property_.iri, local_name(property_.iri), kinds and f": {kinds}"))
    box.lines += [(it.iri, local_name(it.iri), "") for it in reference.individuals if iri in it.parents]


def _place(box: Box, x: int, y: int) -> int:
    """Returns the bottom of the box and of all to its right."""
    box.x, box.y = x, y
    right, top = x + box.width, y
    longest = max((len(child.link_name) for child in box.children), default=0)
    left = right + 2 * _TRUNK + max(longest * LETTER + PADDING, _LEAST_EDGE) * bool(longest)
    for child in box.children:
        top = _place(child, left, top) + _GAP
        if child.link:
            # Subclasses come first and have the outer trunk, so a link never has to cross theirs.
            start = min(child.y + HEAD // 2, y + box.height - HEAD // 2)
            child.edge = f"M{right} {start}h{_TRUNK}V{child.y + HEAD // 2}H{left}"
        else:
            child.edge = f"M{left} {child.y + HEAD // 2}H{right + _TRUNK + PADDING}V{y + HEAD // 2}H{right}"
    return max(y + box.height, top - _GAP)
