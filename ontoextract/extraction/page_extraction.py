"""The result of extraction on one page: facts with their evidence, the candidates that lost, and problems."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal as OneOf

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.extraction.script_needs import ScriptNeed
from ontoextract.rdf.facts import Evidence, Fact, Reasons
from ontoextract.rdf.namespaces import Namespace

PAGE_NODES = Namespace("urn:ontoextract:node:")
"""Where extraction names a page's records and their parts. `make_claims` moves them to the source's graph."""

Severity = OneOf["info", "warning", "violation"]
AMBIGUITIES = frozenset(
    {"ambiguous-date", "missing-year", "wrong-weekday", "ambiguous-zone", "conflicting-zones", "ambiguous-place"}
)
"""The kinds of problem that say that a value could be read in another way."""


@dataclass(frozen=True)
class Rival:
    """A candidate that lost."""

    property: NamedNode
    value: str
    evidence: Evidence
    why: str


@dataclass(frozen=True)
class Problem:
    """Something on a page that its user should know of, such as an ambiguous date."""

    severity: Severity
    message: str
    kind: str | None = None
    """A lasting name for programs, such as "ambiguous-zone". One that an older release stored has none."""
    property: NamedNode | None = field(default=None, compare=False)
    span: Span | None = field(default=None, compare=False)
    """Where the value of that property stands, if the problem is about one."""

    def as_json(self) -> dict[str, str]:
        named = {"kind": self.kind} if self.kind else {}
        return {"severity": self.severity, "message": self.message} | named


@dataclass(frozen=True)
class Verdict:
    """How well the page fits one kind."""

    kind: NamedNode
    score: float
    reasons: Reasons


@dataclass(frozen=True)
class PageExtraction:
    """All that one domain extracts from one page."""

    verdicts: tuple[Verdict, ...]
    """Best first."""
    language: str
    records: tuple[NamedNode, ...] = ()
    """The things that the page describes, its own subject first."""
    facts: tuple[Fact, ...] = ()
    """In the order in which views should list them. A link to a part, and a part's class, have no evidence."""
    rivals: Iterable[Rival] = field(default=(), compare=False, repr=False)
    """Made on demand from all that extraction worked out, the domain included. See `detached`."""
    problems: tuple[Problem, ...] = ()
    written: date | None = None
    """The day on which a mail was sent, or the mail that it forwards."""
    script_need: ScriptNeed | None = None

    @property
    def kind(self) -> NamedNode:
        """One of the six kinds of page, such as `web:Content`."""
        return self.verdicts[0].kind

    def detached(self) -> "PageExtraction":
        """Return a copy with its rivals made, which is small enough to keep or to send to another process."""
        return replace(self, rivals=tuple(self.rivals))
