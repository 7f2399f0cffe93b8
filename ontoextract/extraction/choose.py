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
from ontoextract.extraction.candidate import Candidate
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
    winners: list[Candidate] = field(default_factory=list)
    losers: list[tuple[Candidate, str]] = field(default_factory=list)
    """Each with the reason why it lost."""


def choose(field_: Field, workspace: Workspace, ranked: list[Candidate] | None = None) -> Choice:
    """Among the candidates given, best first, or else among those of the field's extractors."""
    choice = Choice()
    ranked = score(field_, workspace) if ranked is None else ranked
    groups = _by_key(field_, _one_role_each(ranked, choice), workspace)
    chosen = {key: group[0] for key, group in groups.items() if group[0].score > 0}
    chosen |= _in_order(field_, groups)
    for key, group in groups.items():
        winner = in_force(chosen[key], group, field_, workspace) if key in chosen else None
        for candidate in group:
            if candidate is not winner:
                choice.losers.append((candidate, "outscored" if candidate.score > 0 else "too little evidence"))
        if winner:
            choice.winners += _parts(winner)
    choice.winners.sort(key=lambda candidate: candidate.datum.start)
    return choice


def score(field_: Field, workspace: Workspace) -> list[Candidate]:
    """Every candidate, best first: by its own evidence, then by how it stands among its peers."""
    batches: list[tuple[list[Candidate], list[Signal]]] = []
    for extractor in field_.extractors:
        if related := candidates(field_, extractor, workspace):
            own, among_peers = _signals(field_, extractor.iri)
            start = ("start", extractor.score - extractor.caution)
            for candidate, held in zip(related, weigh_all(own, related, workspace), strict=True):
                candidate.extractor = extractor.iri
                candidate.reasons = (start, *held)
                candidate.score = total(candidate.reasons)
            batches.append((related, among_peers))
    found = [candidate for batch, _ in batches for candidate in batch]
    if any(among_peers for _, among_peers in batches):
        for peers in _by_key(field_, found, workspace, whole=True).values():
            _compare_peers(peers, workspace)
        for batch, among_peers in batches:
            for candidate, held in zip(batch, weigh_all(among_peers, batch, workspace), strict=True):
                candidate.reasons += held
                candidate.score = total(candidate.reasons)
    return sorted(found, key=_rank)


@cache
def _signals(field_: Field, extractor: NamedNode) -> tuple[list[Signal], list[Signal]]:
    """Those of a candidate by itself, and those among its peers."""
    signals = [*field_.signals, *next(it.signals for it in field_.extractors if it.iri == extractor)]
    return [it for it in signals if not it.traits & PEER_TRAITS], [it for it in signals if it.traits & PEER_TRAITS]


def _rank(candidate: Candidate) -> tuple[float, int]:
    return -candidate.score, candidate.datum.start


def _compare_peers(peers: list[Candidate], workspace: Workspace) -> None:
    values = {candidate: letters(candidate.datum.text) for candidate in peers}
    counts = Counter(value for value, _ in {(value, candidate.datum.start) for candidate, value in values.items()})
    most = max(counts.values())
    titles = workspace.outline.titles
    in_title = {
        value for candidate, value in values.items() if any(title.contains(candidate.datum) for title in titles)
    }
    plausible = [candidate for candidate in peers if candidate.score > 0]
    first = min((candidate.datum.start for candidate in plausible), default=None)
    greatest = max((values[candidate] for candidate in plausible), default=None)
    for candidate, value in values.items():
        candidate.traits |= {
            "repeated": min(math.log(counts[value], _OFTEN), 1),
            "commonest": counts[value] / most,
            "repeatedInTitle": value in in_title,
            "first": candidate.datum.start == first,
            "greatest": value == greatest,
        }


def _one_role_each(ranked: list[Candidate], choice: Choice) -> Iterator[Candidate]:
    taken: set[tuple[int, int]] = set()
    for candidate in ranked:
        place = candidate.datum.start, candidate.datum.end
        if place in taken:
            choice.losers.append((candidate, "it serves another role better"))
        else:
            taken.add(place)
            yield candidate


def _by_key(
    field_: Field, found: Iterable[Candidate], workspace: Workspace, whole: bool = False
) -> dict[Key, list[Candidate]]:
    """With a key, a list's items compete one by one."""
    groups: dict[Key, list[Candidate]] = defaultdict(list)
    for candidate in found:
        for part in _parts(candidate) if field_.key and candidate.score > 0 and not whole else [candidate]:
            values = (fill(slot, part, workspace)[0] for slot in field_.key)
            groups[tuple(_comparable(value[0].value) if value else "" for value in values)].append(part)
    return groups


def _comparable(text: str) -> str:
    return " ".join(words(text))


def _parts(candidate: Candidate) -> list[Candidate]:
    parts = [replace(candidate, datum=part, finder=None, traits={}, scopes={}) for part in candidate.datum.parts]
    return parts or [candidate]


def _in_order(field_: Field, groups: dict[Key, list[Candidate]]) -> dict[Key, Candidate]:
    """Among keys that differ only in their first part, the best set whose values rise in the field's order."""
    order = [_comparable(term.value) for term in field_.order]
    chosen: dict[Key, Candidate] = {}
    for rest in dict.fromkeys(key[1:] for key in groups if key and key[0] in order):
        options = {
            (first, *rest): plausible[:_OPTIONS_PER_KEY]
            for first in order
            if (plausible := [candidate for candidate in groups.get((first, *rest), ()) if candidate.score > 0])
        }
        best = max(product(*options.values()), key=lambda picks: _joint_score(picks, field_))
        chosen |= zip(options, best, strict=True)
    return chosen


def _joint_score(picks: tuple[Candidate, ...], field_: Field) -> float:
    disorder = sum(earlier.datum.text > later.datum.text for earlier, later in combinations(picks, 2))
    scatter = sum(min(abs(later.datum.start - earlier.datum.start) / _FAR, 1) for earlier, later in pairwise(picks))
    return (
        sum(candidate.score for candidate in picks)
        + disorder * field_.disorder_weight
        + scatter * field_.scatter_weight
    )
