"""Joining the spellings of one organisation, before each snapshot.

Each spelling keeps the IRI that was minted for it, and those of one organisation redirect to the oldest. All of a
store's spellings are grouped anew whenever one comes or goes, so the order of ingest does not matter.
"""

from collections import Counter
from functools import partial

from ontoextract.domain.graph.identity_rules import IdentityRule
from ontoextract.errors import OntoextractError
from ontoextract.identity.names.affiliation import parse_affiliation
from ontoextract.identity.names.name_clusters import Spelling, cluster_spellings
from ontoextract.identity.names.register_matching import Candidate, Match, index_keys, match_affiliation
from ontoextract.identity.names.vocabulary import vocabulary_of
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.db.name_tables import Outcome, SpellingRow
from ontoextract.store.entities.descriptions import EntityWriter
from ontoextract.store.entities.history import Cause
from ontoextract.store.entities.members import open_members
from ontoextract.store.entities.redirects import linked_paths


def join_spellings_if_due(ledger: Ledger) -> None:
    """Group the spellings of all domains again, if any has changed. A domain that cannot be loaded stays due."""
    if not ledger.spellings.is_due():
        return
    try:
        repositories = [open_members(ledger, name) for name in ledger.spellings.domains()]
    except OntoextractError:
        return
    with ledger.transaction():
        for members in repositories:
            join_spellings(EntityWriter(members, Cause()))
        ledger.spellings.clear_unmentioned()
        ledger.spellings.set_due(False)


def join_spellings_early(writer: EntityWriter) -> None:
    """Group the spellings of the writer's domain before its prepared entities are saved, so that each is saved once."""
    spellings = writer.members.ledger.spellings
    if not spellings.is_due():
        return
    spellings.set_due(spellings.domains() != [writer.members.domain.name])
    join_spellings(writer)
    if not spellings.is_due():  # It is due again if an entity has lost a spelling.
        spellings.clear_unmentioned()


def join_spellings(writer: EntityWriter) -> None:
    """Group one domain's spellings, and update the redirects and the descriptions that this changes."""
    for rule in writer.members.domain.identity.by_class.values():
        if rule.naming and rule.class_:
            _SpellingJoiner(writer, rule).run(rule.class_.value)


class _SpellingJoiner:
    def __init__(self, writer: EntityWriter, rule: IdentityRule) -> None:
        assert rule.naming
        self._writer = writer
        self._ledger = writer.members.ledger
        self._fingerprint = rule.naming.fingerprint
        self._vocabulary = vocabulary_of(rule.naming)
        names = {authority.name for authority in rule.authorities}
        self._register = next((row for row in self._ledger.registers.all() if row.authority in names), None)

    def run(self, class_: str) -> None:
        ledger = self._ledger
        self._index_register()
        rows = ledger.spellings.of_class(self._writer.members.domain.name, class_)
        outcomes = self._outcomes(rows)
        changed = [row for row in rows if outcomes[row.path] != row.outcome]
        moved = linked_paths(ledger, [row.path for row in changed if outcomes[row.path].cluster != row.outcome.cluster])
        for row in changed:
            ledger.spellings.set_outcome(row.path, outcomes[row.path])
        self._writer.update_redirects(moved, renamed=[row.path for row in changed])

    def _index_register(self) -> None:
        """Make the register's keys, if it is new or the domain's words have changed."""
        register, table = self._register, self._ledger.registers
        if register and register.fingerprint != self._fingerprint:
            records = table.records(register.authority)
            keys = [(key, number) for number, record in records for key in index_keys(self._vocabulary, record)]
            table.set_keys(register.authority, self._fingerprint, keys)
            self._ledger.spellings.clear_matches()

    def _outcomes(self, rows: list[SpellingRow]) -> dict[str, Outcome]:
        mentioned = [row for row in rows if row.is_mentioned]
        spellings = {row.path: Spelling(row.text, row.country, self._match(row)) for row in mentioned}
        paths = {spelling: path for path, spelling in reversed(spellings.items())}
        by_spelling: dict[Spelling, Outcome] = {}
        for cluster in cluster_spellings(self._vocabulary, spellings.values()):
            identifier = cluster.record.identifier if cluster.record and cluster.record.name else ""
            outcome = Outcome(min(map(paths.__getitem__, cluster.spellings)), cluster.name, cluster.country, identifier)
            by_spelling |= dict.fromkeys(cluster.spellings, outcome)
        outcomes = {path: by_spelling[spelling] for path, spelling in spellings.items()}

        # The IRI of a spelling that is gone follows the same text with another country, or else its former cluster.
        by_text = {row.text.casefold(): outcomes[row.path].cluster for row in reversed(mentioned)}
        by_former_cluster = {row.outcome.cluster: outcomes[row.path].cluster for row in reversed(mentioned)}
        by_former_cluster.pop("", None)
        gone = [row for row in rows if not row.is_mentioned]
        for row in gone:
            if row.outcome.cluster and row.text.casefold() in by_text:
                by_former_cluster.setdefault(row.outcome.cluster, by_text[row.text.casefold()])
        for row in gone:
            former = row.outcome.cluster and f"gone {row.outcome.cluster.removeprefix('gone ')}"
            cluster_key = by_former_cluster.get(row.outcome.cluster, former)
            outcomes[row.path] = Outcome(by_text.get(row.text.casefold(), cluster_key))
        sizes = Counter(outcome.cluster for outcome in outcomes.values())
        return {path: one if sizes[one.cluster] > 1 else one._replace(cluster="") for path, one in outcomes.items()}

    def _match(self, row: SpellingRow) -> Match:
        """Return what the register says about a spelling, unless a user has given it an identifier."""
        ledger, register = self._ledger, self._register
        if not register:
            return Match()
        match = row.match
        if match is None:
            affiliation = parse_affiliation(self._vocabulary, row.text, row.country)
            look_up = partial(ledger.registers.look_up, register.authority)
            match = match_affiliation(self._vocabulary, affiliation, look_up)
            ledger.spellings.set_match(row.path, match)
        for authority, identifier in ledger.links.identifiers(row.path):
            if authority == register.authority:
                known = (candidate for candidate in match.candidates if candidate.identifier == identifier)
                return Match((next(known, Candidate(identifier, "", "")),), is_sure=True)
        return match
