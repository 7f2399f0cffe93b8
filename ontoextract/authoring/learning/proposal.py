"""Write learnt cue phrases and weights as Turtle."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby

from pyoxigraph import Literal, NamedNode

from ontoextract.authoring.field_plans.plan import FieldPlan
from ontoextract.authoring.field_plans.plan_turtle import plans_turtle
from ontoextract.authoring.learning.cue_phrases import CuePhrase
from ontoextract.authoring.learning.observations import Weight
from ontoextract.domain.domain import Domain
from ontoextract.rdf.namespaces import EX


@dataclass(frozen=True)
class Proposal:
    """New terms for concepts, and the old and new value of each changed weight."""

    cues: dict[NamedNode, list[CuePhrase]] = field(default_factory=dict)
    weights: dict[Weight, tuple[float, float]] = field(default_factory=dict)
    fields: list[FieldPlan] = field(default_factory=list)
    """Those that had no extractor."""

    def turtle(self, domain: Domain) -> str:
        owners = [*self.cues, *(NamedNode(owner) for owner, _ in self.weights)]
        used = {domain.triples.short(owner).partition(":")[0] for owner in owners}
        prefixes = {name: iri for name, iri in domain.triples.prefixes.items() if name in used} | {"ex": str(EX)}
        head = [f"@prefix {name}: <{iri}> ." for name, iri in sorted(prefixes.items())]
        changes = "\n".join([*head, *self._cue_lines(domain), *self._weight_lines(domain)]) + "\n"
        if not self.fields:
            return changes
        return (f"{changes}\n" if owners else "") + plans_turtle(self.fields, domain.prefixes)

    def _cue_lines(self, domain: Domain) -> Iterator[str]:
        if self.cues:
            yield "\n# Cue phrases, with the number of pages on which each labels the right value, and a wrong one."
        for concept, cues in self.cues.items():
            for cue in cues:
                term = Literal(cue.text, language=cue.language)
                yield f"{domain.triples.short(concept)} ex:term {term} .  # {cue.right} right, {cue.wrong} wrong"

    def _weight_lines(self, domain: Domain) -> Iterator[str]:
        if self.weights:
            yield "\n# Weights, with what each was before."
        for owner, own in groupby(sorted(self.weights.items()), key=lambda item: item[0][0]):
            yield domain.triples.short(NamedNode(owner))
            for (_, signal), (old, new) in own:
                change = (
                    f"ex:reweighs [ ex:signal {Literal(signal)} ; ex:weight {new} ]" if signal else f"ex:score {new}"
                )
                yield f"    {change} ;  # {old}"
            yield "    ."
