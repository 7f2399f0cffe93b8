"""A mistake, and where in the files it stands."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from pyoxigraph import BlankNode, Literal, NamedNode

from ontoextract.common.decoding import decode
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.rdf.turtle import Term, Triples

_LONGEST_NEEDLE = 30


@dataclass(frozen=True, order=True)
class Mistake:
    file: Path
    line: int
    """0 where it is not known."""
    term: str
    message: str
    is_warning: bool = False

    def __str__(self) -> str:
        file = self.file.relative_to(Path.cwd()) if self.file.is_relative_to(Path.cwd()) else self.file
        place = f"{file}:{self.line}" if self.line else file
        return " ".join(filter(None, (f"{place}:", "warning:" * self.is_warning, self.term, self.message)))


def nearest(word: str, known: Iterable[str]) -> str | None:
    by_case = {name.lower(): name for name in sorted(known)}
    return next((by_case[name] for name in get_close_matches(word.lower(), by_case, n=1, cutoff=0.7)), None)


def suggesting(meant: str | None) -> str:
    return f": did you mean {meant}?" if meant else ""


class Places:
    """Finds a statement in the files. The parser keeps no positions, so the line is found by looking at the text."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self._text = cache(_without_comments)
        self._holders: dict[Term, Term] = {
            value: subject for subject, _, value in triples.statements() if isinstance(value, BlankNode)
        }

    def owner(self, node: Term) -> Term:
        """The named thing within whose brackets the node is written."""
        seen = set()
        while node in self._holders and node not in seen:
            seen.add(node)
            node = self._holders[node]
        return node

    def file(self, subject: Term, predicate: NamedNode | None = None, value: Term | None = None) -> Path:
        """The last that says this; or else the one that declares the subject."""
        for wanted in ((subject, predicate, value), (subject, RDF.type, None), (subject, None, None)):
            for path, statements in reversed(self.triples.written.items()):
                about = (triple for triple in statements if triple.subject == subject)
                if any(wanted[1] in (None, it.predicate) and wanted[2] in (None, it.object) for it in about):
                    return path
        raise LookupError(subject)

    def mistake(
        self,
        subject: Term,
        predicate: NamedNode | None,
        value: Term | None,
        message: str,
        *,
        is_warning: bool = False,
    ) -> Mistake:
        file, owner = self.file(subject, predicate or RDF.type, value), self.owner(subject)
        line = self._line(self._text(file), owner, predicate, value)
        return Mistake(file, line, self.triples.short(owner), message, is_warning)

    def _line(self, text: str, owner: Term, predicate: NamedNode | None, value: Term | None) -> int:
        starts = [found.start() for found in re.finditer(rf"(?m)^[ \t]*[\w:/<.#-]*{_needle(owner)}", text)]
        starts.sort(key=lambda start: text[start].isspace())
        parts = [None if predicate in (RDF.type, RDF.first) else predicate, value]
        for start in starts or [0]:
            at: int | None = start
            for needle in filter(None, map(_needle, parts)):
                found = re.compile(needle).search(text, at) if at is not None else None
                at = found.start() if found else None
            # A line that starts in the margin starts another statement.
            if at is not None and not (starts and re.search(r"\n[^\s\])]", text[start:at])):
                return text.count("\n", 0, at) + 1 if at or starts else 0
        return text.count("\n", 0, starts[0]) + 1 if starts else 0


def line_of(term: str, path: Path) -> int:
    """The first that starts with the term as it is written, or 0."""
    lines = enumerate(_without_comments(path).split("\n"), start=1)
    return next((number for number, line in lines if line.split()[:1] == [term]), 0)


def _needle(term: Term | None) -> str:
    if isinstance(term, NamedNode):
        return rf"[:/#]{re.escape(local_name(term))}(?![\w-])"
    if isinstance(term, Literal):
        return re.escape(re.split(r"""[\\"'\n]""", term.value)[0][:_LONGEST_NEEDLE])
    return ""


def _without_comments(path: Path) -> str:
    return re.sub(r"(?m)^[ \t]*#.*", "", decode(path.read_bytes()))
