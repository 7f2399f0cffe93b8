"""Lays out a class diagram as trees that grow to the right, so that no lines cross.

A subclass or property that would close a cycle is written inside its class's box, instead of being drawn as an edge.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import local_name
from ontoextract.web.pages.ontology_reference import OntologyReference, TermDescription

# Sizes are in pixels. The font is monospaced, so the width of a text is known.
_CHARACTER_WIDTH = 7
_LINE_HEIGHT = 16
_HEADER_HEIGHT = 24
_PADDING = 8
_VERTICAL_GAP = 10
_TRUNK_OFFSET = 18
"""The distance from a box to the vertical line that the edges to its children share."""
_MIN_LABEL_WIDTH = 22


class BoxLine(NamedTuple):
    """A line of text in a box: a property, a subclass or an individual."""

    term: NamedNode
    name: str
    suffix: str


@dataclass
class ClassBox:
    """The box of one class, with the boxes to its right."""

    entry: TermDescription
    via: NamedNode | None = None
    """The property that leads here from the box on the left. If there is none, this is a subclass of that box."""
    lines: list[BoxLine] = field(default_factory=list)
    children: "list[ClassBox]" = field(default_factory=list)
    x: int = 0
    y: int = 0
    edge: str = ""
    """The SVG path of the edge between this box and the one on the left."""

    @property
    def name(self) -> str:
        return local_name(self.entry.iri)

    @property
    def edge_label(self) -> str:
        return local_name(self.via) if self.via else ""

    @property
    def width(self) -> int:
        characters = max([len(self.name) + 1, *(len(line.name + line.suffix) for line in self.lines)])
        return characters * _CHARACTER_WIDTH + 2 * _PADDING

    @property
    def height(self) -> int:
        if not self.lines:
            return _HEADER_HEIGHT
        return _HEADER_HEIGHT + len(self.lines) * _LINE_HEIGHT + _PADDING

    def walk(self) -> "Iterator[ClassBox]":
        """Yield this box and all its descendants."""
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class ClassDiagram:
    """The boxes with their positions, and the sizes that the template needs to draw them."""

    boxes: list[ClassBox]
    width: int
    height: int
    line_height: int = _LINE_HEIGHT
    header_height: int = _HEADER_HEIGHT
    padding: int = _PADDING


def lay_out_classes(reference: OntologyReference) -> ClassDiagram:
    """Return a diagram with one box for each class of an ontology."""
    roots = _build_trees(reference)
    bottom = 1  # One pixel of margin leaves room for the stroke.
    for root in roots:
        bottom = _place(root, 1, bottom) + _VERTICAL_GAP
    boxes = [box for root in roots for box in root.walk()]
    return ClassDiagram(boxes, max((box.x + box.width for box in boxes), default=0) + 1, bottom)


def _build_trees(reference: OntologyReference) -> list[ClassBox]:
    """Start each tree at a most general class that is left, preferring the one with the most properties."""
    unplaced = {entry.iri: entry for entry in reference.classes}

    def rank(entry: TermDescription) -> tuple[bool, int]:
        is_most_general = unplaced.keys().isdisjoint(entry.parents)
        return is_most_general, sum(entry.iri in property_.domain for property_ in reference.properties)

    roots = []
    while unplaced:
        root = ClassBox(unplaced.pop(max(unplaced.values(), key=rank).iri))
        roots.append(root)
        queue = [root]
        for box in queue:
            _add_lines_and_children(box, reference, unplaced)
            queue += box.children
    return roots


def _add_lines_and_children(
    box: ClassBox, reference: OntologyReference, unplaced: dict[NamedNode, TermDescription]
) -> None:
    iri = box.entry.iri
    for subclass in (entry for entry in reference.classes if iri in entry.parents):
        if subclass.iri in unplaced:
            box.children.append(ClassBox(unplaced.pop(subclass.iri)))
        else:
            box.lines.append(BoxLine(subclass.iri, local_name(subclass.iri), " (subclass)"))
    for property_ in (entry for entry in reference.properties if iri in entry.domain):
        target = unplaced.get(property_.range[0]) if len(property_.range) == 1 else None
        if target and unplaced.keys().isdisjoint(target.parents):
            box.children.append(ClassBox(unplaced.pop(target.iri), via=property_.iri))
        else:
            ranges = " | ".join(map(local_name, property_.range))
            box.lines.append(BoxLine(property_.iri, local_name(property_.iri), f": {ranges}" if ranges else ""))
    for individual in (entry for entry in reference.individuals if iri in entry.parents):
        box.lines.append(BoxLine(individual.iri, local_name(individual.iri), ""))


def _place(box: ClassBox, x: int, y: int) -> int:
    """Position a box and its descendants, and return the lowest y that they reach."""
    box.x, box.y = x, y
    right = x + box.width
    child_x, child_y = right + 2 * _TRUNK_OFFSET, y
    if longest_label := max((len(child.edge_label) for child in box.children), default=0):
        child_x += max(longest_label * _CHARACTER_WIDTH + _PADDING, _MIN_LABEL_WIDTH)
    half_header = _HEADER_HEIGHT // 2
    for child in box.children:
        child_y = _place(child, child_x, child_y) + _VERTICAL_GAP
        child_middle = child.y + half_header
        if child.via:
            # Subclasses come first and use the outer trunk, so a property's edge never has to cross theirs.
            start = min(child_middle, y + box.height - half_header)
            child.edge = f"M{right} {start}h{_TRUNK_OFFSET}V{child_middle}H{child_x}"
        else:
            child.edge = f"M{child_x} {child_middle}H{right + _TRUNK_OFFSET + _PADDING}V{y + half_header}H{right}"
    return max(y + box.height, child_y - _VERTICAL_GAP)
