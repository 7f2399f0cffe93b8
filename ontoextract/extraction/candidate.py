"""A datum, put forward for a role."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoxigraph import Literal, NamedNode

from ontoextract.extraction.findings import Reasons
from ontoextract.recognizers.scene import Datum, Value
from ontoextract.text import Span


@dataclass(eq=False)
class Candidate:
    datum: Datum
    finder: NamedNode | None = None
    """What found the datum, which decides its label."""
    cue: Datum | None = None
    """The context that relates it."""
    traits: dict[str, float] = field(default_factory=dict)
    """Those that it has by its relation and among its peers; the datum has its own."""
    scopes: dict[str, Sequence[Span]] = field(default_factory=dict)
    """The scopes that were worked out so far."""

    @property
    def text(self) -> str:
        """Its value, as text."""
        return as_text(self.datum.facets.get("value", ""))


@dataclass(eq=False)
class Scored:
    candidate: Candidate
    extractor: NamedNode
    score: float
    """The log-odds that it is right. Only a score above zero is stated."""
    reasons: Reasons

    @property
    def datum(self) -> Datum:
        return self.candidate.datum

    @property
    def confidence(self) -> float:
        return round((1 + math.tanh(self.score / 2)) / 2, 2)


def as_text(value: Value | tuple[Value, ...]) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(as_text, value))
    return value.value if isinstance(value, Literal | NamedNode) else str(value)
