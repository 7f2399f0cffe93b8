"""Settle which of two rival fields keeps a datum that both have chosen."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from ontoextract.common.text import letters
from ontoextract.domain.extractors.declarations import Field
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import FieldChoice, choose
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.scene import Datum

_Claim = tuple[Field, Candidate]


def settle_rivals(
    choices: dict[Field, FieldChoice], ranked: Mapping[Field, Sequence[Candidate]], workspace: Workspace
) -> None:
    """Change the choices until no two clash. The field that loses less by taking its next candidate gives way."""
    left = dict(ranked)
    while clash := next(_clashes(choices), None):
        options = []
        for (field, winner), (other, kept) in (clash[::-1], clash):
            rest = [one for one in left[field] if not _clash(field, one.datum, other, kept.datum)]
            next_best = max(rest[0].score, 0) if rest and not field.key else 0
            options.append((winner.score - next_best, field, winner, rest))
        _, field, winner, rest = min(options, key=lambda option: option[0])
        # The item of a list is not among the ranked candidates, so its list has to go.
        left[field] = rest = [one for one in rest if winner.datum not in one.datum.parts]
        choices[field] = choice = choose(field, workspace, rest)
        standing = set(rest)
        choice.losers += ((one, "it serves another field better") for one in ranked[field] if one not in standing)
        workspace.set_field(field.iri, (one.datum for one in choice.winners if not one.datum.doubt))


def is_same_mention(first: Datum, second: Datum) -> bool:
    """Return whether two data read the same words. The two ends of one range do not."""
    is_same_span = (first.start, first.end) == (second.start, second.end)
    return first.overlaps(second) and (not is_same_span or letters(first.text) == letters(second.text))


def _clashes(choices: Mapping[Field, FieldChoice]) -> Iterator[tuple[_Claim, _Claim]]:
    for first, second in combinations(choices, 2):
        if first.competes_with or first.differs_from or second.competes_with or second.differs_from:
            for one, other in product(choices[first].winners, choices[second].winners):
                if _clash(first, one.datum, second, other.datum):
                    yield (first, one), (second, other)


def _clash(first: Field, one: Datum, second: Field, other: Datum) -> bool:
    if second.iri in first.differs_from or first.iri in second.differs_from:
        return is_same_mention(one, other) or letters(one.text) == letters(other.text)
    return (second.iri in first.competes_with or first.iri in second.competes_with) and is_same_mention(one, other)
