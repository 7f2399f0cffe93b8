"""Turtle files, read into triples that keep the order in which they were written."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from ontoextract.common.decoding import decode
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import RDF

Node = NamedNode | BlankNode
Term = NamedNode | BlankNode | Literal


class TurtleError(KnowledgeError):
    """A mistake whose place is known. The line is 0, and the term is empty, where they are not."""

    def __init__(self, file: Path | None, line: int, term: str, message: str) -> None:
        super().__init__(file, line, term, message)
        self.file, self.line, self.term, self.message = file, line, term, message

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        return f"{self.file or 'the domain'}{line}: {f'{self.term} {self.message}'.lstrip()}"


class _TurtleFile(NamedTuple):
    statements: tuple[Triple, ...]
    prefixes: dict[str, str]


def _read_file(path: Path) -> _TurtleFile:
    try:
        return _parse_once(path.read_bytes(), path.resolve().as_uri())
    except SyntaxError as error:
        raise TurtleError(path, error.lineno or 0, "", f"broken Turtle: {error.msg}") from error
    except OSError as error:
        raise TurtleError(path, 0, "", f"cannot be read: {error.strerror}") from error


@cache
def _parse_once(content: bytes, base: str) -> _TurtleFile:
    """Parse a file. The content is part of the cache's key, so a file that has been edited is parsed again."""
    parser = parse(decode(content), RdfFormat.TURTLE, base_iri=base, rename_blank_nodes=True)
    statements = tuple(quad.triple for quad in parser)
    return _TurtleFile(statements, parser.prefixes)


class Triples:
    """The statements of some Turtle files, with the look-ups that compiling them needs."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.prefixes: dict[str, str] = {}
        self.written: dict[Path, Sequence[Triple]] = {}
        """What each file says."""
        self._about: dict[Term, dict[NamedNode, list[Term]]] = defaultdict(lambda: defaultdict(list))
        self._files: dict[Term, Path] = {}
        for path in paths:
            file = _read_file(path)
            self.prefixes |= file.prefixes
            self.add(path, file.statements)

    def add(self, path: Path, statements: Sequence[Triple]) -> None:
        self.written[path] = statements
        for subject, predicate, value in statements:
            if isinstance(subject, Triple) or isinstance(value, Triple):
                raise TurtleError(path, 0, "", "triple terms (RDF 1.2) are not supported")
            self._about[subject][predicate].append(value)
            if subject not in self._files or predicate == RDF.type:
                self._files[subject] = path

    def __iter__(self) -> Iterator[Triple]:
        for subject, properties in self._about.items():
            assert not isinstance(subject, Literal)
            for predicate, values in properties.items():
                yield from (Triple(subject, predicate, value) for value in values)

    def statements(self) -> Iterator[tuple[Term, NamedNode, Term]]:
        for subject, properties in self._about.items():
            for predicate, values in properties.items():
                yield from ((subject, predicate, value) for value in values)

    def about(self, subject: Term) -> dict[NamedNode, list[Term]]:
        return self._about.get(subject, {})

    def objects(self, subject: Term, predicate: NamedNode) -> list[Term]:
        return self.about(subject).get(predicate, [])

    def one(self, subject: Term, predicate: NamedNode) -> Term | None:
        """The last value written, so that a file read later overrides an earlier one."""
        values = self.objects(subject, predicate)
        return values[-1] if values else None

    def named(self, subject: Term, predicate: NamedNode) -> NamedNode | None:
        value = self.one(subject, predicate)
        return value if isinstance(value, NamedNode) else None

    def text(self, subject: Term, predicate: NamedNode, default: str = "") -> str:
        value = self.one(subject, predicate)
        return default if value is None else value.value

    def is_true(self, subject: Term, predicate: NamedNode) -> bool:
        return self.text(subject, predicate) == "true"

    def subjects(self, predicate: NamedNode, value: Term | None = None) -> list[Term]:
        """Those that have this value for the predicate, or any value."""
        return [
            subject
            for subject, properties in self._about.items()
            if predicate in properties and (value is None or value in properties[predicate])
        ]

    def instances(self, class_: NamedNode) -> list[NamedNode]:
        return [subject for subject in self.subjects(RDF.type, class_) if isinstance(subject, NamedNode)]

    def items(self, head: Term | None) -> list[Term]:
        """The members of an RDF list."""
        members = []
        while head is not None and (first := self.one(head, RDF.first)) is not None:
            members.append(first)
            head = self.one(head, RDF.rest)
        return members

    def short(self, term: Term) -> str:
        """The term with a prefix from the files, where one fits."""
        if isinstance(term, NamedNode):
            for prefix, namespace in self.prefixes.items():
                if term.value.startswith(namespace):
                    return f"{prefix}:{term.value.removeprefix(namespace)}"
        return "[ ]" if isinstance(term, BlankNode) else str(term)

    def mistake(self, subject: Term, message: str) -> KnowledgeError:
        """An error that names the file and the term."""
        return TurtleError(self._files.get(subject), 0, self.short(subject), message)
