"""Score a field's candidates, and choose the best consistent set of them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache
from itertools import combinations, pairwise, product
from typing import NamedTuple

from pyoxigraph import NamedNode

from ontoextract.common.text import letters, words
from ontoextract.domain.extractors.declarations import Field
from ontoextract.domain.extractors.signals import Signal
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.fact_templates import slot_values
from ontoextract.extraction.relate import propose_candidates
from ontoextract.extraction.scoring.ranks import RANK_TRAITS, set_rank_traits
from ontoextract.extraction.scoring.signal_tests import Scorer, holds, total
from ontoextract.extraction.sequences import link_sequences
from ontoextract.extraction.workspace import Workspace
from ontoextract.rdf.ordering import SortKey, sort_key

PEER_MEANINGS = {
    "first": "It is the first on the page of those that score above 0 without these traits.",
    "greatest": "It has the greatest value among those.",
    "repeated": "How often its value occurs: 0 for once and 1 for eight times, on a logarithmic scale.",
    "commonest": "How often its value occurs, as a share of how often the commonest does.",
    "repeatedInTitle": "A candidate in the page's title has its value.",
    "superseded": "A reply quotes its value, and gives another.",
}
PEER_TRAITS = set(PEER_MEANINGS)
"""The traits that a candidate has only in comparison with the others of its key."""
_MAX_COUNTED_REPEATS = 8
_MAX_COUNTED_DISTANCE = 300
_MAX_OPTIONS_PER_KEY = 3

_Key = tuple[str, ...]


class Contested(NamedTuple):
    """What a winner had to beat."""

    key: _Key
    best: Candidate
    """The winner, or the list of which it is an item."""
    peers: Sequence[Candidate]
    """All the candidates of its key."""
    other_role: float | None
    """The best score that its span had under another key."""


@dataclass
class FieldChoice:
    """The outcome for one field."""

    winners: list[Candidate] = field(default_factory=list)
    losers: list[tuple[Candidate, str]] = field(default_factory=list)
    """Each with the reason why it lost."""
    contests: dict[Candidate, Contested] = field(default_factory=dict)
    """By winner."""

    def allies(self, winner: Candidate) -> list[Candidate]:
        """Return the other plausible candidates of the winner's key."""
        contest = self.contests[winner]
        return [peer for peer in contest.peers if peer is not contest.best and peer.score > 0]


def choose(field_: Field, workspace: Workspace, ranked: list[Candidate]) -> FieldChoice:
    """Choose one winner for each key of the field, among candidates that are sorted best first."""
    choice = FieldChoice()
    if not ranked:
        return choice
    groups = _group_by_key(field_, _split_lists(field_, _one_role_each(ranked, choice)), workspace)
    other_roles = {(loser.datum.start, loser.datum.end): loser for loser, _ in reversed(choice.losers)}
    chosen = {key: group[0] for key, group in groups.items() if group[0].score > 0}
    chosen |= _choose_in_order(field_, groups)
    for key, group in groups.items():
        winner = _apply_revisions(chosen[key], group, field_, workspace) if key in chosen else None
        for candidate in group:
            if candidate is not winner:
                choice.losers.append((candidate, "outscored" if candidate.score > 0 else "too little evidence"))
        if winner:
            other = other_roles.get((winner.datum.start, winner.datum.end))
            is_other_key = other and _key_of(field_, other, workspace) != key
            contest = Contested(key, winner, group, other.score if other and is_other_key else None)
            choice.contests |= dict.fromkeys(_items(winner), contest)
    choice.winners = sorted(choice.contests, key=lambda candidate: candidate.datum.start)
    return choice


def score_candidates(field_: Field, workspace: Workspace) -> list[Candidate]:
    """Return the field's candidates, best first. They are scored alone, and then in comparison with their peers."""
    batches: list[tuple[list[Candidate], Scorer]] = []
    for extractor in field_.extractors:
        if batch := propose_candidates(field_, extractor, workspace):
            own_signals, peer_signals = _split_signals(field_, extractor.iri)
            if _weighs_ranks(field_):
                set_rank_traits(batch, workspace)
            start = ("start", extractor.score - extractor.caution)
            for candidate, reasons in zip(batch, own_signals.weigh(batch, workspace), strict=True):
                candidate.extractor = extractor.iri
                candidate.reasons = (start, *reasons)
                candidate.score = total(candidate.reasons)
            batches.append((batch, peer_signals))
    candidates = [candidate for batch, _ in batches for candidate in batch]
    if field_.openers and field_.key:
        link_sequences(field_, best_first(candidates), workspace)
    if any(peer_signals for _, peer_signals in batches):
        for peers in _group_by_key(field_, candidates, workspace).values():
            _set_peer_traits(peers, workspace)
        for batch, peer_signals in batches:
            for candidate, reasons in zip(batch, peer_signals.weigh(batch, workspace), strict=True):
                if reasons:
                    candidate.reasons += reasons
                    candidate.score = total(candidate.reasons)
    return best_first(candidates)


def best_first(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Sort by score, and then by position on the page."""
    return sorted(candidates, key=lambda candidate: (-candidate.score, candidate.datum.start))


def signals_of(field_: Field, extractor_iri: NamedNode) -> list[Signal]:
    """Return the signals that score the candidates of one of the field's extractors."""
    extractor = next(extractor for extractor in field_.extractors if extractor.iri == extractor_iri)
    return [*field_.signals, *extractor.signals]


@cache
def _split_signals(field_: Field, extractor_iri: NamedNode) -> tuple[Scorer, Scorer]:
    """Return the signals that test a candidate alone, and those that compare it with its peers."""
    signals = signals_of(field_, extractor_iri)
    own = Scorer(signal for signal in signals if not signal.traits & PEER_TRAITS)
    return own, Scorer(signal for signal in signals if signal.traits & PEER_TRAITS)


@cache
def _weighs_ranks(field_: Field) -> bool:
    signals = [*field_.signals, *(signal for extractor in field_.extractors for signal in extractor.signals)]
    return any(not signal.traits.isdisjoint(RANK_TRAITS) for signal in signals)


def _set_peer_traits(peers: list[Candidate], workspace: Workspace) -> None:
    values = [letters(peer.datum.text) for peer in peers]
    starts = [peer.datum.start for peer in peers]
    counts = Counter(value for value, _ in set(zip(values, starts, strict=True)))
    max_count = max(counts.values())
    in_title = {
        value
        for title in workspace.landmarks.titles
        for peer, value in zip(peers, values, strict=True)
        if title.contains(peer.datum)
    }
    plausible = [peer for peer in peers if peer.score > 0]
    first = min((peer.datum.start for peer in plausible), default=None)
    greatest = max(map(_magnitude, plausible), default=None)
    superseded: set[str] = set()
    if workspace.reply:
        quoted = {value for value, start in zip(values, starts, strict=True) if not workspace.is_in_reply(start)}
        superseded = quoted if any(letters(peer.datum.text) not in quoted for peer in plausible) else superseded
    for peer, value, start in zip(peers, values, starts, strict=True):
        count = counts[value]
        peer.traits |= {
            "repeated": count > 1 and min(math.log(count, _MAX_COUNTED_REPEATS), 1),
            "commonest": count / max_count,
            "repeatedInTitle": value in in_title,
            "first": start == first,
            "greatest": greatest is not None and _magnitude(peer) == greatest,
            "superseded": value in superseded,
        }


def _magnitude(candidate: Candidate) -> SortKey:
    return sort_key(candidate.datum.facets.get("value", ""))


def _one_role_each(ranked: list[Candidate], choice: FieldChoice) -> Iterator[Candidate]:
    """Yield the best candidate for each span of the page, and add the others to the losers."""
    taken: set[tuple[int, int]] = set()
    for candidate in ranked:
        span = candidate.datum.start, candidate.datum.end
        if span in taken:
            choice.losers.append((candidate, "it serves another role better"))
        else:
            taken.add(span)
            yield candidate


def _split_lists(field_: Field, candidates: Iterable[Candidate]) -> Iterator[Candidate]:
    """Replace each plausible list by its items if the field has a key, since those then compete one by one."""
    for candidate in candidates:
        if field_.key and candidate.score > 0:
            yield from _items(candidate)
        else:
            yield candidate


def _items(candidate: Candidate) -> list[Candidate]:
    """Return a candidate for each item of a list, or the candidate itself if it is no list."""
    items = [replace(candidate, datum=part, finder=None, traits={}, scopes={}) for part in candidate.datum.parts]
    return items or [candidate]


def _group_by_key(field_: Field, candidates: Iterable[Candidate], workspace: Workspace) -> dict[_Key, list[Candidate]]:
    if not field_.key:
        return {(): peers} if (peers := list(candidates)) else {}
    groups: dict[_Key, list[Candidate]] = defaultdict(list)
    for candidate in candidates:
        groups[_key_of(field_, candidate, workspace)].append(candidate)
    return groups


def _key_of(field_: Field, candidate: Candidate, workspace: Workspace) -> _Key:
    slots = (slot_values(slot, candidate, workspace)[0] for slot in field_.key)
    return tuple(_normalize(values[0].value) if values else "" for values in slots)


@lru_cache(maxsize=1024)
def _normalize(text: str) -> str:
    return " ".join(words(text))


def _choose_in_order(field_: Field, groups: dict[_Key, list[Candidate]]) -> dict[_Key, Candidate]:
    """Choose jointly among keys that differ only in their first part, preferring values that rise in `ex:order`."""
    order = [_normalize(term.value) for term in field_.order]
    chosen: dict[_Key, Candidate] = {}
    for rest in dict.fromkeys(key[1:] for key in groups if key and key[0] in order):
        options = {
            (first, *rest): plausible[:_MAX_OPTIONS_PER_KEY]
            for first in order
            if (plausible := [candidate for candidate in groups.get((first, *rest), ()) if candidate.score > 0])
        }
        best = max(product(*options.values()), key=lambda combination: _joint_score(combination, field_))
        chosen |= zip(options, best, strict=True)
    return chosen


def _joint_score(combination: tuple[Candidate, ...], field_: Field) -> float:
    """Add to the candidates' scores the penalties for values out of order, and for lying far apart on the page."""
    data = [candidate.datum for candidate in combination]
    disorder = sum(earlier > later for earlier, later in combinations(map(_magnitude, combination), 2))
    scatter = sum(min(abs(later.start - earlier.start) / _MAX_COUNTED_DISTANCE, 1) for earlier, later in pairwise(data))
    own_scores = sum(candidate.score for candidate in combination)
    return own_scores + disorder * field_.disorder_weight + scatter * field_.scatter_weight


def _last_correction(peers: Sequence[Candidate], field_: Field, workspace: Workspace) -> Candidate | None:
    """Return the last candidate that says that it corrects the others, unless one of them replaces its value."""
    corrections = [peer for peer in peers if any(holds(test, peer, workspace) for test in field_.corrects_when)]
    if not corrections:
        return None
    last = max(corrections, key=lambda peer: peer.datum.start)
    replaced = (peer.datum.facets.get("replaces") for peer in peers)
    is_outdated = any(isinstance(values, tuple) and last.datum.facets["value"] in values for values in replaced)
    return None if is_outdated else last


def _apply_revisions(best: Candidate, peers: Sequence[Candidate], field_: Field, workspace: Workspace) -> Candidate:
    """Return the candidate now in force: the best one, or a plausible one that says it revises that.

    The winner's facet `replaces` is set to the values that it supersedes.
    """
    if not field_.revises_when and not field_.corrects_when:
        return best
    plausible = [peer for peer in peers if peer.score > 0 and peer.datum.text]
    revising = [peer for peer in plausible if any(holds(test, peer, workspace) for test in field_.revises_when)]
    correction = _last_correction(plausible, field_, workspace)
    value = max(map(_magnitude, (correction or best, *revising)))
    agreeing = [candidate for candidate in (best, *plausible) if _magnitude(candidate) == value]
    # Of two mentions of one day, the one with an hour says more.
    winner = max(agreeing, key=lambda candidate: len(candidate.datum.facets))

    is_revision = any(_magnitude(peer) == value for peer in revising)
    replaced = [
        peer for peer in plausible if _magnitude(peer) < value and (is_revision or peer.datum.traits.get("struck"))
    ]
    if correction and _magnitude(correction) == value:
        replaced = [peer for peer in plausible if _magnitude(peer) != value]
    former = [peer.datum.facets.get("replaces", ()) for peer in (*agreeing, *replaced)]
    former += (peer.datum.facets["value"] for peer in replaced)
    values = dict.fromkeys(item for facet in former for item in (facet if isinstance(facet, tuple) else (facet,)))
    winner.datum = winner.datum.with_facets(replaces=tuple(values))
    return winner
