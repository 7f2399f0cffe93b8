"""Read Turtle files into `Triples`, which keep the order in which they were written. Each file is parsed once."""

import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, RdfFormat, Triple, parse

from ontoextract.common.decoding import decode
from ontoextract.common.shipped import SHIPPED
from ontoextract.errors import KnowledgeError
from ontoextract.rdf.namespaces import RDF

Node = NamedNode | BlankNode
Term = NamedNode | BlankNode | Literal
Statement = tuple[Term, NamedNode, Term]
_SHIPPED_FOLDERS = (f"{SHIPPED}/ontologies/", f"{SHIPPED}/shapes/")


class TurtleError(KnowledgeError):
    """A mistake at a known place. `line` is 0, and `term` is empty, if they are unknown."""

    def __init__(self, file: Path | None, line: int, term: str, message: str) -> None:
        super().__init__(file, line, term, message)
        self.file = file
        self.line = line
        self.term = term
        self.message = message

    def __str__(self) -> str:
        line = f", line {self.line}" if self.line else ""
        description = f"{self.term} {self.message}".lstrip()
        return f"{self.file or 'the domain'}{line}: {description}"


class _ParsedFile(NamedTuple):
    statements: Sequence[Statement]
    prefixes: dict[str, str]


# Both caches are keyed by a file's content, so a file that has been edited is read afresh.
_decode_once = cache(decode)
_terms: dict[Any, Any] = {}
"""One object for each term that has been parsed. That makes look-ups faster, and pickles smaller."""


def text_of(path: Path, content: bytes) -> str:
    """Return a file's text. The shipped files are UTF-8, which spares loading chardet's models for them."""
    is_shipped = str(path).startswith(_SHIPPED_FOLDERS)
    return content.decode("utf-8-sig", "replace") if is_shipped else _decode_once(content)


@cache
def _parse_once(text: str, base: str) -> _ParsedFile:
    parser = parse(text, RdfFormat.TURTLE, base_iri=base, rename_blank_nodes=True)
    unique = _terms.setdefault
    terms = ((quad.subject, quad.predicate, quad.object) for quad in parser)
    statements = tuple(
        (unique(subject, subject), unique(predicate, predicate), unique(value, value))
        for subject, predicate, value in terms
    )
    return _ParsedFile(statements, parser.prefixes)


def _parse_file(path: Path) -> _ParsedFile:
    try:
        return _parse_once(text_of(path, path.read_bytes()), path.resolve().as_uri())
    except SyntaxError as error:
        raise TurtleError(path, error.lineno or 0, "", f"broken Turtle: {error.msg}") from error
    except OSError as error:
        raise TurtleError(path, 0, "", f"cannot be read: {error.strerror}") from error


def may_mention(path: Path, *words: str) -> bool:
    """Return whether a file contains any of the words. This is far cheaper than indexing its triples."""
    try:
        text = text_of(path, path.read_bytes())
    except OSError:
        return True  # The caller then reads it as `Triples`, which reports the cause.
    return any(word in text for word in words)


class _Index(NamedTuple):
    by_file: dict[Path, Sequence[Statement]]
    by_subject: dict[Term, dict[NamedNode, list[Term]]]
    declaring_file: dict[Term, Path]


class Triples:
    """The statements of some Turtle files, indexed by subject. Raises `TurtleError` if a file cannot be read."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self.prefixes: dict[str, str] = {}
        self._pickled_index: bytes | None = None
        self._by_predicate: dict[NamedNode, list[tuple[Term, list[Term]]]] = {}
        """The subjects that have a predicate, each with its values. Filled on first use."""
        for path in paths:
            file = _parse_file(path)
            self.prefixes |= file.prefixes
            self.add(path, file.statements)

    def __getstate__(self) -> dict[str, object]:
        """Pickle the index by itself, so that it is unpickled on first use. Most runs of `extract` never use it."""
        return {"prefixes": self.prefixes, "_pickled_index": pickle.dumps(self._index), "_by_predicate": {}}

    @cached_property
    def _index(self) -> _Index:
        return pickle.loads(self._pickled_index) if self._pickled_index else _Index({}, {}, {})

    @property
    def written(self) -> dict[Path, Sequence[Statement]]:
        """Each file's statements, in order."""
        return self._index.by_file

    def add(self, path: Path, statements: Sequence[Statement]) -> None:
        """Add statements, as if they were written in this file."""
        by_file, by_subject, declaring_file = self._index
        by_file[path] = statements
        self._by_predicate = {}
        for subject, predicate, value in statements:
            if isinstance(subject, Triple) or isinstance(value, Triple):
                raise TurtleError(path, 0, "", "triple terms (RDF 1.2) are not supported")
            by_subject.setdefault(subject, {}).setdefault(predicate, []).append(value)
            if subject not in declaring_file or predicate == RDF.type:
                declaring_file[subject] = path

    def __iter__(self) -> Iterator[Triple]:
        for subject, predicate, value in self.statements():
            assert not isinstance(subject, Literal)
            yield Triple(subject, predicate, value)

    def statements(self) -> Iterator[Statement]:
        """Yield every statement as a tuple, grouped by subject."""
        for subject, properties in self._index.by_subject.items():
            for predicate, values in properties.items():
                for value in values:
                    yield subject, predicate, value

    def about(self, subject: Term) -> dict[NamedNode, list[Term]]:
        """Return the subject's values, by predicate."""
        return self._index.by_subject.get(subject, {})

    def objects(self, subject: Term, predicate: NamedNode) -> list[Term]:
        return self.about(subject).get(predicate, [])

    def one(self, subject: Term, predicate: NamedNode) -> Term | None:
        """Return the value that was written last, so that a later file overrides an earlier one."""
        values = self.objects(subject, predicate)
        return values[-1] if values else None

    def named(self, subject: Term, predicate: NamedNode) -> NamedNode | None:
        """Return the last value if it is an IRI."""
        value = self.one(subject, predicate)
        return value if isinstance(value, NamedNode) else None

    def text(self, subject: Term, predicate: NamedNode, default: str = "") -> str:
        """Return the last value as a string."""
        value = self.one(subject, predicate)
        return default if value is None else value.value

    def is_true(self, subject: Term, predicate: NamedNode) -> bool:
        return self.text(subject, predicate) == "true"

    def subjects(self, predicate: NamedNode, value: Term | None = None) -> list[Term]:
        """Return the subjects that have this value for the predicate, or any value if none is given."""
        if not self._by_predicate:
            index = defaultdict(list)
            for subject, properties in self._index.by_subject.items():
                for own_predicate, values in properties.items():
                    index[own_predicate].append((subject, values))
            self._by_predicate = index
        described = self._by_predicate.get(predicate, ())
        return [subject for subject, values in described if value is None or value in values]

    def named_subjects(self) -> list[NamedNode]:
        """Return the IRIs about which there is a statement."""
        return [subject for subject in self._index.by_subject if isinstance(subject, NamedNode)]

    def instances(self, class_: NamedNode) -> list[NamedNode]:
        """Return the IRIs that are declared to be of this very class."""
        return [subject for subject in self.subjects(RDF.type, class_) if isinstance(subject, NamedNode)]

    def items(self, head: Term | None) -> list[Term]:
        """Return the members of an RDF list, or nothing if `head` is not one."""
        members = []
        while head is not None and (first := self.one(head, RDF.first)) is not None:
            members.append(first)
            head = self.one(head, RDF.rest)
        return members

    def short(self, term: Term) -> str:
        """Return the term as a prefixed name if one of the files' prefixes fits, and otherwise in full."""
        if isinstance(term, NamedNode):
            for prefix, namespace in self.prefixes.items():
                if term.value.startswith(namespace):
                    return f"{prefix}:{term.value.removeprefix(namespace)}"
        return "[ ]" if isinstance(term, BlankNode) else str(term)

    def mistake(self, subject: Term, message: str) -> KnowledgeError:
        """Return an error that names the subject and its file. The message follows the subject's name."""
        return TurtleError(self._index.declaring_file.get(subject), 0, self.short(subject), message)
