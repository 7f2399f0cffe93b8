"""Brings a target up to date with one snapshot: first what has to go, then what is new."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from pyoxigraph import NamedNode, Quad

from ontoextract.sparql.replication.connection import TargetError
from ontoextract.sparql.replication.sent import Sent
from ontoextract.sparql.replication.target import Graph, Target
from ontoextract.store.reader import Snapshot

_SUBJECTS_A_QUERY = 100
_KEYS_A_SEARCH = 2000


@dataclass(frozen=True)
class Wish:
    graph: Graph
    """Where the entities go."""
    evidence: bool | None = None
    """None leaves it as it was."""
    afresh: bool = False
    withdraw: bool = False


@dataclass(frozen=True)
class _Part:
    id: int
    graph: Graph | None
    """None for the evidence, whose graphs keep their names."""
    is_wanted: bool


class Mirror:
    """Making one works out the changes, and `apply` sends them."""

    def __init__(self, snapshot: Snapshot, sent: Sent, wish: Wish) -> None:
        self._snapshot = snapshot
        self._sent = sent
        evidence = sent.part("evidence")
        with_evidence = sent.holds(evidence) if wish.evidence is None else wish.evidence
        parts = (
            _Part(sent.part(str(wish.graph)), wish.graph, not wish.withdraw),
            _Part(evidence, None, with_evidence and not wish.withdraw),
        )
        for part in parts if wish.afresh else ():
            sent.doubt(part.id)
        self._counts = {part: sent.compare(part.id, self._wanted(part)) for part in parts}
        self.to_add, self.to_remove, self.unchanged = map(sum, zip(*self._counts.values(), strict=True))
        self.not_found = 0
        """Of those to remove, how many the target did not have."""

    def apply(self, target: Target, batch_size: int, advance: Callable[[int, int], None]) -> None:
        if self.to_add or self.to_remove:
            target.check()
        bases = self._sent.bases(self._snapshot.pointer.base)
        self._sent.save()
        steps = [self._remove(target, it, bases, batch_size) for it, (_, stale, _) in self._counts.items() if stale]
        steps += [self._add(target, it, batch_size) for it, (new, _, _) in self._counts.items() if new]
        done = 0
        for step in steps:
            for count in step:
                done += count
                advance(done, self.to_add + self.to_remove)

    def _quads(self, part: _Part) -> Iterator[Quad]:
        store = self._snapshot.graph
        if part.graph is None:
            return (quad for name in store.named_graphs() for quad in store.quads_for_pattern(None, None, None, name))
        return (Quad(it.subject, it.predicate, it.object, part.graph) for it in self._snapshot.default_graph())

    def _wanted(self, part: _Part) -> Iterable[Quad]:
        return self._quads(part) if part.is_wanted else ()

    def _add(self, target: Target, part: _Part, batch_size: int) -> Iterator[int]:
        new = (quad for quad in self._wanted(part) if self._sent.lacks(part.id, quad))
        for number, batch in enumerate(_batches(new, batch_size)):
            with self._sent.adding(part.id, batch):
                target.add(batch)
                if number == 0:
                    target.confirm(batch[0])
            yield len(batch)

    def _remove(self, target: Target, part: _Part, bases: list[str], batch_size: int) -> Iterator[int]:
        """We have only digests of what must go, so the target is asked for the triples, and if need be the subjects."""
        sent = self._sent
        sent.recognise(self._likely_subjects(part, bases))
        searched: dict[str, str] = {}
        while True:
            while subjects := sent.stale_subjects(part.id, _SUBJECTS_A_QUERY, known=True):
                found = self._remove_about(target, part, list(subjects.values()), batch_size)
                yield self._note_removed(part, subjects, found)
            yield self._note_removed(part, searched, 0)
            if not (searched := sent.stale_subjects(part.id, _KEYS_A_SEARCH, known=False)):
                return
            sent.recognise(target.subjects(part.graph, sent.salt, searched))

    def _likely_subjects(self, part: _Part, bases: list[str]) -> Iterator[str]:
        """The store's own, under each base that it has had."""
        base = self._snapshot.pointer.base
        for subject, _ in groupby(quad.subject for quad in self._quads(part)):
            if isinstance(subject, NamedNode):
                iri = subject.value
                yield from [it + iri.removeprefix(base) for it in bases] if iri.startswith(base) else [iri]

    def _remove_about(self, target: Target, part: _Part, subjects: list[str], batch_size: int) -> int:
        def stale() -> list[Quad]:
            return [quad for quad in target.about(part.graph, subjects) if self._sent.is_stale(part.id, quad)]

        found = stale()
        for batch in _batches(sorted(found, key=lambda quad: str(quad.graph_name)), batch_size):
            target.remove(batch)
        left = stale() if found else []
        for quad in left:
            target.remove_rounded(quad)
        if left and (left := stale()):
            raise TargetError(f"the target still has a triple that it was told to delete: {left[0]}")
        return len(found)

    def _note_removed(self, part: _Part, subjects: Iterable[str], found: int) -> int:
        count = self._sent.removed(part.id, subjects)
        self.not_found += max(count - found, 0)
        return count


def _batches(quads: Iterable[Quad], size: int) -> Iterator[list[Quad]]:
    rest = iter(quads)
    while batch := list(islice(rest, size)):
        yield batch
