"""The tables `spellings`, `registers`, `register_records` and `register_keys`."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ontoextract.identity.names.register_matching import Candidate, Match
from ontoextract.sources.ror_dump import RegisterRecord
from ontoextract.store.db.connection import Table
from ontoextract.store.db.entity_tables import WITH_ABSORBED

_DUE = "spellings"


class Outcome(NamedTuple):
    """What the grouping of spellings has decided for one of them."""

    cluster: str = ""
    name: str = ""
    country: str = ""
    identifier: str = ""


class SpellingRow(NamedTuple):
    path: str
    text: str
    country: str
    match: Match | None
    """None if the register is yet to be asked."""
    outcome: Outcome
    is_mentioned: bool


class RegisterRow(NamedTuple):
    authority: str
    correction: int
    digest: str
    fingerprint: str


class SpellingTable(Table):
    """The spellings of the nodes whose class has a `rec:namedBy`. Each spelling has an IRI of its own."""

    def add(self, path: str, class_: str, text: str, country: str, name: str) -> None:
        """Save a spelling and, if it is new, note that the spellings must be grouped again.

        Texts that differ only in case have one path. One with capitals and small letters is kept, whichever came first.
        """
        cursor = self._db.execute(
            """INSERT INTO spellings (path, class, text, given_country, name, country) VALUES (?1, ?2, ?3, ?4, ?5, ?4)
               ON CONFLICT (path) DO UPDATE SET text = ?3, name = iif(name = '', ?5, name), match = NULL
               WHERE text = '' OR (?3 = upper(?3), ?3) < (text = upper(text), text)""",
            path,
            class_,
            text,
            country,
            name,
        )
        if cursor.rowcount:
            self.set_due(True)

    def has(self, path: str) -> bool:
        return bool(self._db.scalar("SELECT 1 FROM spellings WHERE path = ?", path))

    def is_due(self) -> bool:
        """Return whether the spellings must be grouped again."""
        return bool(self._db.scalar("SELECT value FROM settings WHERE name = ?", _DUE))

    def set_due(self, is_due: bool) -> None:
        self._db.upsert("settings", "name", name=_DUE, value="due" if is_due else "")

    def domains(self) -> list[str]:
        return self._db.column("SELECT DISTINCT domain FROM spellings JOIN iris USING (path)")

    def of_class(self, domain: str, class_: str) -> list[SpellingRow]:
        rows = self._db.execute(
            """SELECT path, text, given_country, match, EXISTS (SELECT 1 FROM mentions WHERE own = path),
                      cluster, name, country, identifier
               FROM spellings JOIN iris USING (path) WHERE domain = ? AND class = ? ORDER BY path""",
            domain,
            class_,
        )
        return [
            SpellingRow(path, text, country, _match(match), Outcome(*outcome), bool(is_mentioned))
            for path, text, country, match, is_mentioned, *outcome in rows
        ]

    def outcomes(self, shared: str) -> list[tuple[str, Outcome]]:
        """Return the class and the outcome of each mentioned spelling that is published under this path."""
        rows = self._db.execute(
            f"""{WITH_ABSORBED} SELECT class, cluster, name, country, identifier FROM spellings
                WHERE path IN absorbed AND EXISTS (SELECT 1 FROM mentions WHERE own = spellings.path)""",
            shared,
        )
        return [(class_, Outcome(*outcome)) for class_, *outcome in rows]

    def paths_in_cluster(self, path: str) -> list[str]:
        query = "SELECT path FROM spellings WHERE cluster = (SELECT nullif(cluster, '') FROM spellings WHERE path = ?)"
        return self._db.column(query, path)

    def set_match(self, path: str, match: Match) -> None:
        self._db.execute("UPDATE spellings SET match = ? WHERE path = ?", json.dumps(match), path)

    def clear_matches(self) -> None:
        self._db.execute("UPDATE spellings SET match = NULL")
        self.set_due(True)

    def set_outcome(self, path: str, outcome: Outcome) -> None:
        statement = "UPDATE spellings SET cluster = ?, name = ?, country = ?, identifier = ? WHERE path = ?"
        self._db.execute(statement, *outcome, path)

    def clear_unmentioned(self) -> None:
        """Clear the texts of the spellings that no entity mentions. Their pages may have been forgotten."""
        self._db.execute(
            """UPDATE spellings SET text = '', name = '', match = NULL
               WHERE text != '' AND NOT EXISTS (SELECT 1 FROM mentions WHERE own = path)"""
        )


class RegisterTable(Table):
    """The store's copy of what is needed of a register of organisations."""

    def all(self) -> list[RegisterRow]:
        rows = self._db.execute("SELECT authority, correction, digest, fingerprint FROM registers")
        return [RegisterRow(*row) for row in rows]

    def replace(self, authority: str, correction: int, digest: str, records: Iterable[RegisterRecord]) -> None:
        """Save a register's records in place of any earlier ones. `set_keys` must follow."""
        self._db.execute("DELETE FROM registers WHERE authority = ?", authority)
        self._db.insert("registers", authority=authority, correction=correction, digest=digest, fingerprint="")
        for record in records:
            text = json.dumps(record, separators=(",", ":"))
            self._db.execute("INSERT INTO register_records (authority, record) VALUES (?, ?)", authority, text)

    def delete(self, correction: int) -> bool:
        """Delete the register that a correction has brought, and return whether there was one."""
        return bool(self._db.execute("DELETE FROM registers WHERE correction = ?", correction).rowcount)

    def records(self, authority: str) -> Iterable[tuple[int, RegisterRecord]]:
        rows = self._db.execute("SELECT id, record FROM register_records WHERE authority = ?", authority)
        return ((number, RegisterRecord(*json.loads(text))) for number, text in rows)

    def set_keys(self, authority: str, fingerprint: str, keys: Iterable[tuple[str, int]]) -> None:
        """Replace the keys of a register's records, and note the fingerprint of the words that they were made with."""
        self._db.execute("DELETE FROM register_keys WHERE authority = ?", authority)
        for key, number in sorted(keys):
            self._db.execute("INSERT INTO register_keys VALUES (?, ?, ?)", authority, key, number)
        self._db.execute("UPDATE registers SET fingerprint = ? WHERE authority = ?", fingerprint, authority)

    def look_up(self, authority: str, key: str) -> list[RegisterRecord]:
        query = """SELECT record FROM register_keys AS keys JOIN register_records ON id = number
                   WHERE keys.authority = ? AND key = ?"""
        return [RegisterRecord(*json.loads(text)) for text in self._db.column(query, authority, key)]


def _match(text: str | None) -> Match | None:
    if text is None:
        return None
    candidates, is_sure = json.loads(text)
    return Match(tuple(Candidate(*candidate) for candidate in candidates), is_sure)
