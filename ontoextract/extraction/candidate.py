"""A datum, put forward for a role."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.rdf.facts import Reasons
from ontoextract.recognizers.scene import Datum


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
    extractor: NamedNode | None = None
    """The information extractor or site wrapper that proposed it. Set when it is scored."""
    score: float = 0.0
    """The log-odds that it is right. Only a score above zero is stated."""
    reasons: Reasons = ()

    @property
    def confidence(self) -> float:
        return round((1 + math.tanh(self.score / 2)) / 2, 2)


def whole_page() -> Candidate:
    """Stands in where a test is about the page itself."""
    return Candidate(Datum(0, 0))
