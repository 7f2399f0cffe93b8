"""What extraction hands on: statements with their evidence, and the reasons behind them."""

from dataclasses import dataclass, field
from typing import Literal as OneOf

from pyoxigraph import BlankNode, Literal, NamedNode

Reasons = tuple[tuple[str, float], ...]
"""The named signals that held, each with what it added to the score."""


@dataclass(frozen=True)
class Evidence:
    quote: str
    """The page's text from `start` to `end`."""
    start: int
    end: int
    extractor: NamedNode
    """The information extractor or rule that gave the value."""
    confidence: float
    reasons: Reasons = ()
    graph: NamedNode | None = field(default=None, compare=False)
    """The source's graph, where the evidence was read back from one."""


@dataclass(frozen=True)
class Finding:
    """One statement. Its blank nodes have short names that are the same whenever the page is read."""

    subject: BlankNode
    property: NamedNode
    value: BlankNode | NamedNode | Literal
    evidence: Evidence | None
    """None where it only gives structure: a link to a part, or a part's class."""


@dataclass(frozen=True)
class Rival:
    """A candidate that lost."""

    property: NamedNode
    value: str
    evidence: Evidence
    why: str


@dataclass(frozen=True)
class Problem:
    severity: OneOf["info", "warning", "violation"]
    message: str


@dataclass(frozen=True)
class Verdict:
    """How well the page fits one kind."""

    kind: NamedNode
    score: float
    reasons: Reasons


@dataclass(frozen=True)
class Reading:
    """All that one page says to one domain."""

    verdicts: tuple[Verdict, ...]
    """Best first."""
    language: str
    records: tuple[BlankNode, ...] = ()
    """The things that the page describes, its own subject first."""
    findings: tuple[Finding, ...] = ()
    """In the order in which views should list them."""
    rivals: tuple[Rival, ...] = ()
    problems: tuple[Problem, ...] = ()

    @property
    def kind(self) -> NamedNode:
        """One of the six kinds of page, such as `web:Content`."""
        return self.verdicts[0].kind
