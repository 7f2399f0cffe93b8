"""What extraction hands on: statements with their evidence, and the reasons behind them."""

from dataclasses import dataclass
from typing import Literal as OneOf

from pyoxigraph import BlankNode, Literal, NamedNode

from ontoextract.rdf.facts import Evidence, Reasons

Severity = OneOf["info", "warning", "violation"]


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
    severity: Severity
    message: str


@dataclass(frozen=True)
class Verdict:
    """How well the page fits one kind."""

    kind: NamedNode
    score: float
    reasons: Reasons


@dataclass(frozen=True)
class PageExtraction:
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
