"""Write Turtle for people: nested, in a given order, with comments, and within 120 columns."""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from pyoxigraph import Literal, NamedNode

from ontoextract.common.safe_text import printable
from ontoextract.rdf.namespaces import DATA, DRAFT, EX, FACET, OWL, RDF, RDFS, REC, SH, WEB, WORDS, XSD, local_name
from ontoextract.rdf.serialization import escape_controls

Description = Mapping[NamedNode, Sequence[object]]
"""A node's values by predicate. Each is a term, a number, a nested description, or a tuple for an RDF list."""

_WIDTH = 120
_OURS = {"data": DATA, "draft": DRAFT, "ex": EX, "facet": FACET, "rec": REC, "web": WEB, "words": WORDS}
_STANDARD = {"owl": OWL, "rdf": RDF, "rdfs": RDFS, "sh": SH, "xsd": XSD}
_LOCAL_NAME = re.compile(r"\w(?:[\w-]|%[\dA-F]{2})*")

_AFTER_STATEMENT = re.compile(r"(?<=\" ;) (?=ex:gives)")


def _parts(value: str) -> list[str]:
    """Split an example that is too long for a line."""
    return _AFTER_STATEMENT.split(value) if len(value) > _WIDTH - 10 else [value]


class TurtleText:
    """One file in the making. It declares the prefixes that it comes to use."""

    def __init__(self, prefixes: Mapping[str, str], own: str) -> None:
        """`prefixes` are the user's, and `own` is the namespace of what is drafted."""
        self._names = {str(namespace): name for name, namespace in (_OURS | _STANDARD).items()}
        self._reserved = dict(prefixes)
        for name, namespace in prefixes.items():
            if name and name not in self._names.values():
                self._names.setdefault(namespace, name)
        self._own = own
        self.used: dict[str, str] = {}
        self._lines: list[str] = []

    def short(self, iri: NamedNode) -> str:
        name = local_name(iri)
        if not _LOCAL_NAME.fullmatch(name) or not (namespace := iri.value.removesuffix(name)):
            return str(iri)
        if namespace not in self._names:
            stem = "my" if namespace == self._own else "onto"
            options = (f"{stem}{number if number > 1 else ''}" for number in range(1, len(self._names) + 99))
            taken = {*self._reserved, *self._names.values()}
            self._names[namespace] = next(option for option in options if option not in taken)
        self.used[self._names[namespace]] = namespace
        return f"{self._names[namespace]}:{name}"

    def comment(self, text: str) -> None:
        """Add a comment, set off by blank lines."""
        self._lines += ["", *(f"# {line}" for line in wrap(printable(" ".join(text.split())), _WIDTH - 2)), ""]

    def describe(self, subject: NamedNode, description: Description) -> None:
        """Add statements. A line breaks between predicates if it can, and else between values."""
        lines = [self.short(subject)]
        for index, pieces in enumerate(self._statements(description)):
            lines[-1] += " ;" if index else ""
            if index and len(lines[-1]) + len(" ".join(pieces)) + 3 > _WIDTH:
                lines.append("   ")
            for piece in (part for whole in pieces for part in _parts(whole)):
                if lines[-1].strip() and len(lines[-1]) + len(piece) + 3 > _WIDTH:
                    lines.append(" " * 7)
                lines[-1] += f" {piece}"
        self._lines += [*lines[:-1], f"{lines[-1]} ."]

    def text(self) -> str:
        head = [f"@prefix {name}: <{namespace}> ." for name, namespace in sorted(self.used.items())]
        return re.sub(r"\n{3,}", "\n\n", "\n".join([*head, *self._lines]).strip()) + "\n"

    def _statements(self, description: Description) -> Iterator[list[str]]:
        for predicate, values in description.items():
            if texts := [self._value(value) for value in values if value is not None]:
                texts[0] = f"{'a' if predicate == RDF.type else self.short(predicate)} {texts[0]}"
                yield [*(f"{text}," for text in texts[:-1]), texts[-1]]

    def _value(self, value: object) -> str:
        match value:
            case NamedNode():
                return self.short(value)
            case Literal() if value.datatype == XSD.boolean:
                return value.value
            case Literal():
                return escape_controls(str(value))
            case tuple():
                return f"( {' '.join(map(self._value, value))} )"
            case dict():
                return f"[ {' ; '.join(' '.join(pieces) for pieces in self._statements(value))} ]"
            case float():
                return f"{round(value, 1) + 0:g}"
        return str(value).lower()
