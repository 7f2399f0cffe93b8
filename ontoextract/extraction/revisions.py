"""A value that the page gives more than once: told again, told better, or replaced."""

from collections.abc import Sequence
from dataclasses import replace

from ontoextract.domain.extractors.declarations import Field
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.scoring import holds
from ontoextract.extraction.workspace import Workspace


def in_force(best: Candidate, peers: Sequence[Candidate], field: Field, workspace: Workspace) -> Candidate:
    """The best candidate, or a plausible one that says it revises it, with the values that it replaces."""
    if not field.revises_when:
        return best
    plausible = [peer for peer in peers if peer.score > 0 and peer.datum.text]
    revising = [peer for peer in plausible if any(holds(test, peer, workspace) for test in field.revises_when)]
    value = max(candidate.datum.text for candidate in (best, *revising))
    agreeing = [best] * (best.datum.text == value) + [peer for peer in plausible if peer.datum.text == value]
    # The same day, but with its hour, says more.
    winner = max(agreeing, key=lambda candidate: len(candidate.datum.facets))

    is_revision = any(peer.datum.text == value for peer in revising)
    replaced = [peer for peer in plausible if peer.datum.text < value and (is_revision or _is_struck(peer))]
    earlier = [peer.datum.facets.get("replaces", ()) for peer in (*agreeing, *replaced)]
    earlier += (peer.datum.facets["value"] for peer in replaced)
    values = dict.fromkeys(one for many in earlier for one in (many if isinstance(many, tuple) else (many,)))
    winner.datum = replace(winner.datum, facets={**winner.datum.facets, "replaces": tuple(values)})
    return winner


def _is_struck(candidate: Candidate) -> bool:
    return bool(candidate.datum.traits.get("struck"))
