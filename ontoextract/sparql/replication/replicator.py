"""Brings a target up to date with one snapshot: removals first, then additions."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, islice

from pyoxigraph import DefaultGraph, NamedNode, Quad

from ontoextract.sparql.replication.sent_log import SentLog
from ontoextract.sparql.replication.target_connection import TargetError
from ontoextract.sparql.replication.target_store import GraphName, TargetStore
from ontoextract.store.snapshots.pointer import Snapshot

_MAX_SUBJECTS_PER_QUERY = 100
_MAX_KEYS_PER_SCAN = 2000


@dataclass(frozen=True)
class ReplicationOptions:
    """What the target should hold after a run."""

    graph: GraphName
    """The target's graph that receives the merged entities."""
    evidence: bool | None = None
    """Whether to copy the named graphs too. None keeps the previous run's choice."""
    afresh: bool = False
    """Send everything again, whatever was sent before."""
    withdraw: bool = False
    """Remove everything that was sent."""


@dataclass(frozen=True)
class _Part:
    """A set of quads that is replicated as a whole: the merged entities, or the evidence."""

    id: int
    graph: GraphName | None
    """None for the evidence, whose graphs keep their names."""
    is_wanted: bool


class Replicator:
    """One run of replication. The constructor computes the changes offline, and `apply` sends them."""

    def __init__(self, snapshot: Snapshot, log: SentLog, options: ReplicationOptions) -> None:
        self._snapshot = snapshot
        self._log = log
        evidence_id = log.part_id("evidence")
        with_evidence = log.has_sent(evidence_id) if options.evidence is None else options.evidence
        parts = (
            _Part(log.part_id(str(options.graph)), options.graph, not options.withdraw),
            _Part(evidence_id, None, with_evidence and not options.withdraw),
        )
        if options.afresh:
            for part in parts:
                log.mark_unconfirmed(part.id)
        self._diffs = {part: log.compare(part.id, self._wanted_quads(part)) for part in parts}
        self.to_add = sum(diff.to_add for diff in self._diffs.values())
        self.to_remove = sum(diff.to_remove for diff in self._diffs.values())
        self.unchanged = sum(diff.unchanged for diff in self._diffs.values())
        self.not_found = 0
        """After `apply`: how many of the triples to remove the target did not have."""

    def apply(self, target: TargetStore, batch_size: int, progress: Callable[[int, int], None]) -> None:
        """Send the changes. `progress` is called with the number of triples done and their total."""
        if self.to_add or self.to_remove:
            target.check_queries()
        bases = self._log.record_base(self._snapshot.pointer.base)
        self._log.commit()
        done = 0
        for count in self._send_changes(target, bases, batch_size):
            done += count
            progress(done, self.to_add + self.to_remove)

    def _send_changes(self, target: TargetStore, bases: list[str], batch_size: int) -> Iterator[int]:
        """Yield the number of triples that each step has dealt with."""
        for part, diff in self._diffs.items():
            if diff.to_remove:
                yield from self._remove(target, part, bases, batch_size)
        for part, diff in self._diffs.items():
            if diff.to_add:
                yield from self._add(target, part, batch_size)

    def _quads(self, part: _Part) -> Iterator[Quad]:
        """Yield the snapshot's quads for a part, with the graph names that they have in the target."""
        if part.graph is None:
            yield from self._snapshot.source_quads()
        else:
            for quad in self._snapshot.default_graph():
                yield Quad(quad.subject, quad.predicate, quad.object, part.graph)

    def _wanted_quads(self, part: _Part) -> Iterable[Quad]:
        return self._quads(part) if part.is_wanted else ()

    def _add(self, target: TargetStore, part: _Part, batch_size: int) -> Iterator[int]:
        unsent = (quad for quad in self._wanted_quads(part) if not self._log.is_confirmed(part.id, quad))
        for number, batch in enumerate(_batches(unsent, batch_size)):
            with self._log.adding(part.id, batch):
                target.add(batch)
                if number == 0:
                    target.check_visible(batch[0])
            yield len(batch)

    def _remove(self, target: TargetStore, part: _Part, bases: list[str], batch_size: int) -> Iterator[int]:
        """Remove a part's stale triples.

        The log has only their digests, so the triples are fetched from the target by subject. A subject that the
        snapshot no longer has is first looked up in the target by its key.
        """
        log = self._log
        log.learn_subjects(self._snapshot_subjects(part, bases))
        scanned_keys: dict[str, str] = {}
        while True:
            while subjects := log.stale_subjects(part.id, _MAX_SUBJECTS_PER_QUERY, resolved=True):
                found = self._remove_about(target, part, list(subjects.values()), batch_size)
                yield self._record_removed(part, subjects, found)
            # The keys that the last scan did not resolve are of subjects that the target does not have.
            yield self._record_removed(part, scanned_keys, found=0)
            scanned_keys = log.stale_subjects(part.id, _MAX_KEYS_PER_SCAN, resolved=False)
            if not scanned_keys:
                return
            log.learn_subjects(target.find_subjects(part.graph, log.salt, scanned_keys))

    def _snapshot_subjects(self, part: _Part, bases: list[str]) -> Iterator[str]:
        """Yield the snapshot's subjects, under each base with which the store has been published."""
        current_base = self._snapshot.pointer.base
        for subject, _ in groupby(quad.subject for quad in self._quads(part)):
            if not isinstance(subject, NamedNode):
                continue
            if subject.value.startswith(current_base):
                yield from (base + subject.value.removeprefix(current_base) for base in bases)
            else:
                yield subject.value

    def _remove_about(self, target: TargetStore, part: _Part, subjects: list[str], batch_size: int) -> int:
        """Remove the stale triples of these subjects, check that they are gone, and return how many there were."""

        def fetch_stale() -> list[Quad]:
            return [quad for quad in target.quads_about(part.graph, subjects) if self._log.is_stale(part.id, quad)]

        stale = fetch_stale()
        copies = target.quads_about(None, subjects) if stale and isinstance(part.graph, DefaultGraph) else []
        copied = {quad.triple for quad in copies}

        def fetch_remaining() -> list[Quad]:
            # Where the default graph is the union of all graphs, it goes on showing a triple that a named graph has.
            return [quad for quad in fetch_stale() if quad.triple not in copied]

        for batch in _batches(sorted(stale, key=lambda quad: str(quad.graph_name)), batch_size):
            target.remove(batch, copies)
        if stale and (remaining := fetch_remaining()):
            for quad in remaining:
                target.remove_rounded(quad)
            if remaining := fetch_remaining():
                raise TargetError(f"the target still has a triple that it was told to delete: {remaining[0]}")
        return len(stale)

    def _record_removed(self, part: _Part, subject_keys: Iterable[str], found: int) -> int:
        count = self._log.record_removed(part.id, subject_keys)
        self.not_found += max(count - found, 0)
        return count


def _batches(quads: Iterable[Quad], size: int) -> Iterator[list[Quad]]:
    rest = iter(quads)
    while batch := list(islice(rest, size)):
        yield batch
