"""The `Candidate`: a datum that is proposed as the value of a field."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pyoxigraph import NamedNode

from ontoextract.common.text import Span
from ontoextract.domain.calibration import logistic
from ontoextract.rdf.facts import Measures, Reasons
from ontoextract.recognizers.scene import Datum


@dataclass(eq=False, slots=True)
class Candidate:
    """A datum that is proposed for a field, with its score once it has been weighed."""

    datum: Datum
    finder: NamedNode | None = None
    """The concept or extractor that found the datum. Labels are assigned per finder."""
    cue: Datum | None = None
    """The context, such as a word in its label, that ties it to the field."""
    traits: dict[str, float] = field(default_factory=dict)
    """The traits that come from its relation and from its rivals. The datum has more of its own."""
    scopes: dict[str, Sequence[Span]] = field(default_factory=dict)
    """A cache of its scopes, by name."""
    extractor: NamedNode | None = None
    """The information extractor or site wrapper that proposed it. Set when it is scored."""
    score: float = 0.0
    """The sum of its signals' weights. Only a candidate with a score above zero can win."""
    reasons: Reasons = ()
    measures: Measures = ()
    """What is measured about it once it has won."""
    probability: float | None = None
    """The probability that it is right, if it has won and its field has a calibration."""

    @property
    def strength(self) -> float:
        return round(logistic(self.score), 2)
