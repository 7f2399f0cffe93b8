"""Mistakes in a domain, and how to find their file and line."""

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

_MAX_SEARCHED_LENGTH = 30


@dataclass(frozen=True, order=True)
class Mistake:
    """One finding of `domain check`."""

    file: Path
    line: int
    """0 where it is not known."""
    term: str
    message: str
    is_warning: bool = False

    def __str__(self) -> str:
        file = self.file.relative_to(Path.cwd()) if self.file.is_relative_to(Path.cwd()) else self.file
        place = f"{file}:{self.line}" if self.line else file
        prefix = f"{place}: warning:" if self.is_warning else f"{place}:"
        return " ".join(filter(None, (prefix, self.term, self.message)))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Return the known word that is most like a misspelt one, if any is close."""
    by_case = {name.lower(): name for name in sorted(known)}
    return next((by_case[name] for name in get_close_matches(word.lower(), by_case, n=1, cutoff=0.7)), None)


def did_you_mean(meant: str | None) -> str:
    return f": did you mean {meant}?" if meant else ""


class SourceLocator:
    """Finds a statement's file and line. The parser keeps no positions, so this searches the text."""

    def __init__(self, triples: Triples) -> None:
        self.triples = triples
        self._text = cache(_without_comments)
        self._parents: dict[Term, Term] = {
            value: subject for subject, _, value in triples.statements() if isinstance(value, BlankNode)
        }

    def owner(self, node: Term) -> Term:
        """Return the named resource inside whose brackets the node is written."""
        seen = set()
        while node in self._parents and node not in seen:
            seen.add(node)
            node = self._parents[node]
        return node

    def file(self, subject: Term, predicate: NamedNode | None = None, value: Term | None = None) -> Path:
        """Return the last file that has this statement, or else the one that declares the subject."""
        for wanted in ((subject, predicate, value), (subject, RDF.type, None), (subject, None, None)):
            for path, statements in reversed(self.triples.written.items()):
                about = (statement for statement in statements if statement[0] == subject)
                if any(wanted[1] in (None, link) and wanted[2] in (None, target) for _, link, target in about):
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
        """Return a mistake that is located at this statement."""
        file, owner = self.file(subject, predicate or RDF.type, value), self.owner(subject)
        line = self._line(self._text(file), owner, predicate, value)
        return Mistake(file, line, self.triples.short(owner), message, is_warning)

    def _line(self, text: str, owner: Term, predicate: NamedNode | None, value: Term | None) -> int:
        starts = [found.start() for found in re.finditer(rf"(?m)^[ \t]*[\w:/<.#-]*{_term_pattern(owner)}", text)]
        starts.sort(key=lambda start: text[start].isspace())
        parts = [None if predicate in (RDF.type, RDF.first) else predicate, value]
        for start in starts or [0]:
            at: int | None = start
            for pattern in filter(None, map(_term_pattern, parts)):
                found = re.compile(pattern).search(text, at) if at is not None else None
                at = found.start() if found else None
            # A line that starts in the margin starts another statement.
            if at is not None and not (starts and re.search(r"\n[^\s\])]", text[start:at])):
                return text.count("\n", 0, at) + 1 if at or starts else 0
        return text.count("\n", 0, starts[0]) + 1 if starts else 0


def line_of(term: str, path: Path) -> int:
    """Return the number of the first line that starts with the term, or 0."""
    lines = enumerate(_without_comments(path).split("\n"), start=1)
    return next((number for number, line in lines if line.split()[:1] == [term]), 0)


def _term_pattern(term: Term | None) -> str:
    if isinstance(term, NamedNode):
        return rf"[:/#]{re.escape(local_name(term))}(?![\w-])"
    if isinstance(term, Literal):
        return re.escape(re.split(r"""[\\"'\n]""", term.value)[0][:_MAX_SEARCHED_LENGTH])
    return ""


def _without_comments(path: Path) -> str:
    return re.sub(r"(?m)^[ \t]*#.*", "", decode(path.read_bytes()))
