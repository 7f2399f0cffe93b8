"""Scoring a field's candidates, and choosing the best consistent set of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import combinations, pairwise, product

from pyoxigraph import NamedNode

from ontoextract.common.text import words
from ontoextract.domain.extractors.declarations import Field
from ontoextract.domain.extractors.signals import Signal
from ontoextract.extraction.candidate import Candidate, Scored
from ontoextract.extraction.comparisons import letters
from ontoextract.extraction.relate import candidates
from ontoextract.extraction.revisions import in_force
from ontoextract.extraction.scoring import total, weigh_all
from ontoextract.extraction.slots import fill
from ontoextract.extraction.workspace import Workspace

PEER_TRAITS = {"repeated", "commonest", "repeatedInTitle", "first", "greatest"}
_OFTEN = 8
_FAR = 300
_OPTIONS_PER_KEY = 3

Key = tuple[str, ...]


@dataclass
class Choice:
    winners: list[Scored] = field(default_factory=list)
    losers: list[tuple[Scored, str]] = field(default_factory=list)
    """Each with the reason why it lost."""


def choose(field_: Field, workspace: Workspace, ranked: list[Scored] | None = None) -> Choice:
    """Among the candidates given, best first, or else among those of the field's extractors."""
    choice = Choice()
    ranked = score(field_, workspace) if ranked is None else ranked
    groups = _by_key(field_, _one_role_each(ranked, choice), workspace)
    chosen = {key: group[0] for key, group in groups.items() if group[0].score > 0}
    chosen |= _in_order(field_, groups)
    for key, group in groups.items():
        winner = in_force(chosen[key], group, field_, workspace) if key in chosen else None
        for scored in group:
            if scored is not winner:
                choice.losers.append((scored, "outscored" if scored.score > 0 else "too little evidence"))
        if winner:
            choice.winners += _parts(winner)
    choice.winners.sort(key=lambda scored: scored.datum.start)
    return choice


def score(field_: Field, workspace: Workspace) -> list[Scored]:
    """Every candidate, best first: by its own evidence, then by how it stands among its peers."""
    batches: list[tuple[list[Scored], list[Signal]]] = []
    for extractor in field_.extractors:
        if related := candidates(field_, extractor, workspace):
            own, among_peers = _signals(field_, extractor.iri)
            start = ("start", extractor.score - extractor.caution)
            reasons = [(start, *held) for held in weigh_all(own, related, workspace)]
            pairs = zip(related, reasons, strict=True)
            batches.append(([Scored(it, extractor.iri, total(why), why) for it, why in pairs], among_peers))
    found = [scored for batch, _ in batches for scored in batch]
    if any(among_peers for _, among_peers in batches):
        for peers in _by_key(field_, found, workspace, whole=True).values():
            _compare_peers(peers, workspace)
        for batch, among_peers in batches:
            for scored, held in zip(
                batch, weigh_all(among_peers, [it.candidate for it in batch], workspace), strict=True
            ):
                scored.reasons += held
                scored.score = total(scored.reasons)
    return sorted(found, key=_rank)


@cache
def _signals(field_: Field, extractor: NamedNode) -> tuple[list[Signal], list[Signal]]:
    """Those of a candidate by itself, and those among its peers."""
    signals = [*field_.signals, *next(it.signals for it in field_.extractors if it.iri == extractor)]
    return [it for it in signals if not it.traits & PEER_TRAITS], [it for it in signals if it.traits & PEER_TRAITS]


def _rank(scored: Scored) -> tuple[float, int]:
    return -scored.score, scored.datum.start


def _compare_peers(peers: list[Scored], workspace: Workspace) -> None:
    values = {scored: letters(scored.datum.text) for scored in peers}
    counts = Counter(value for value, _ in {(value, scored.datum.start) for scored, value in values.items()})
    most = max(counts.values())
    titles = workspace.outline.titles
    in_title = {value for scored, value in values.items() if any(title.contains(scored.datum) for title in titles)}
    plausible = [scored for scored in peers if scored.score > 0]
    first = min((scored.datum.start for scored in plausible), default=None)
    greatest = max((values[scored] for scored in plausible), default=None)
    for scored, value in values.items():
        scored.candidate.traits |= {
            "repeated": min(math.log(counts[value], _OFTEN), 1),
            "commonest": counts[value] / most,
            "repeatedInTitle": value in in_title,
            "first": scored.datum.start == first,
            "greatest": value == greatest,
        }


def _one_role_each(ranked: list[Scored], choice: Choice) -> Iterator[Scored]:
    taken: set[tuple[int, int]] = set()
    for scored in ranked:
        place = scored.datum.start, scored.datum.end
        if place in taken:
            choice.losers.append((scored, "it serves another role better"))
        else:
            taken.add(place)
            yield scored


def _by_key(
    field_: Field, found: Iterable[Scored], workspace: Workspace, whole: bool = False
) -> dict[Key, list[Scored]]:
    """With a key, a list's items compete one by one."""
    groups: dict[Key, list[Scored]] = defaultdict(list)
    for scored in found:
        for part in _parts(scored) if field_.key and scored.score > 0 and not whole else [scored]:
            values = (fill(slot, part.candidate, workspace)[0] for slot in field_.key)
            groups[tuple(_comparable(value[0].value) if value else "" for value in values)].append(part)
    return groups


def _comparable(text: str) -> str:
    return " ".join(words(text))


def _parts(scored: Scored) -> list[Scored]:
    cue = scored.candidate.cue
    return [replace(scored, candidate=Candidate(part, cue=cue)) for part in scored.datum.parts] or [scored]


def _in_order(field_: Field, groups: dict[Key, list[Scored]]) -> dict[Key, Scored]:
    """Among keys that differ only in their first part, the best set whose values rise in the field's order."""
    order = [_comparable(term.value) for term in field_.order]
    chosen: dict[Key, Scored] = {}
    for rest in dict.fromkeys(key[1:] for key in groups if key and key[0] in order):
        options = {
            (first, *rest): plausible[:_OPTIONS_PER_KEY]
            for first in order
            if (plausible := [scored for scored in groups.get((first, *rest), ()) if scored.score > 0])
        }
        best = max(product(*options.values()), key=lambda picks: _joint_score(picks, field_))
        chosen |= zip(options, best, strict=True)
    return chosen


def _joint_score(picks: tuple[Scored, ...], field_: Field) -> float:
    disorder = sum(earlier.datum.text > later.datum.text for earlier, later in combinations(picks, 2))
    scatter = sum(min(abs(later.datum.start - earlier.datum.start) / _FAR, 1) for earlier, later in pairwise(picks))
    return sum(scored.score for scored in picks) + disorder * field_.disorder_weight + scatter * field_.scatter_weight
