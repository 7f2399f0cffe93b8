"""Minting. An IRI is minted once and never reused; one that is merged away redirects."""

import re
import secrets
from collections.abc import Callable, Iterator

from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.store.db.ledger import Ledger, timestamp
from ontoextract.store.forgotten import Forgotten

RECORDS, SHARED, CONCEPTS = "record", "shared", "concept"
WITH_ABSORBED = """
    WITH RECURSIVE absorbed (path) AS (
        SELECT ? UNION SELECT iris.path FROM iris JOIN absorbed ON redirect = absorbed.path)
"""
"""Starts a statement in which `absorbed` holds one path, and all that lead to it."""
_NUMBERED_NAMESAKES = 9
_OPAQUE_BYTES = 6


def parts_of(record: str) -> str:
    return f"/{record}"


def is_opaque(path: str) -> bool:
    return re.search(rf"/[0-9a-f]{{{2 * _OPAQUE_BYTES}}}$", path) is not None


def follow(ledger: Ledger, path: str) -> str:
    """Where its redirects end."""
    while target := ledger.value("SELECT redirect FROM iris WHERE path = ?", path):
        path = target
    return path


class Iris:
    def __init__(self, ledger: Ledger, domain: str) -> None:
        self._ledger = ledger
        self._domain = domain

    def known(self, scope: str, key: str) -> list[str]:
        """Oldest first."""
        return self._ledger.column(
            "SELECT path FROM iris WHERE scope = ? AND key = ? AND domain = ? ORDER BY minted", scope, key, self._domain
        )

    def get(self, scope: str, key: str, propose: Callable[[], str]) -> str:
        known = self.known(scope, key)
        return known[0] if known else self.mint(scope, key, propose())

    def mint(self, scope: str, key: str, wanted: str) -> str:
        forgotten = Forgotten(self._ledger)
        path = next(path for path in _candidates(wanted) if not self.minted(path) and not forgotten.has("iri", path))
        self._ledger.insert("iris", path=path, domain=self._domain, scope=scope, key=key, minted=timestamp())
        return path

    def minted(self, path: str) -> str:
        """When, or "" if never."""
        return self._ledger.value("SELECT minted FROM iris WHERE path = ?", path) or ""

    def rekey(self, path: str, scope: str, key: str) -> None:
        """The same thing is now known by another key: it keeps its IRI, or leads to the one that has that key."""
        ledger, taken = self._ledger, self.known(scope, key)
        if not taken:
            ledger.run("UPDATE iris SET scope = ?, key = ? WHERE path = ?", scope, key, path)
        elif path not in taken and not ledger.value("SELECT 1 FROM links WHERE path = ?", path):
            ledger.run("UPDATE iris SET key = '', redirect = ? WHERE path = ?", taken[0], path)

    def absorb(self, record: str, into: str) -> None:
        """Redirect a record. Each of its parts redirects to its counterpart, or moves over under its own IRI."""
        self.redirect(record, into)
        parts = self._ledger.run("SELECT path, key FROM iris WHERE scope = ? AND redirect IS NULL", parts_of(record))
        for path, key in parts.fetchall():
            if counterparts := self.known(parts_of(into), key):
                self.redirect(path, counterparts[0])
            else:
                self._ledger.run("UPDATE iris SET scope = ? WHERE path = ?", parts_of(into), path)

    def revive(self, record: str) -> None:
        """Undo `absorb`."""
        self.redirect(record, None)
        self._ledger.run(
            """UPDATE iris SET scope = ?1, redirect = NULL WHERE key != '' AND path NOT IN (SELECT path FROM links)
               AND (scope = ?1 OR path BETWEEN ?2 || '/' AND ?2 || '0')""",
            *(parts_of(record), record),
        )

    def redirect(self, path: str, target: str | None) -> None:
        self._ledger.run("UPDATE iris SET redirect = ? WHERE path = ?", target, path)


def _candidates(wanted: str) -> Iterator[str]:
    if OPAQUE not in wanted:
        yield wanted
        yield from (f"{wanted}-{number}" for number in range(2, _NUMBERED_NAMESAKES + 1))
        wanted += f"-{OPAQUE}"
    while True:
        yield wanted.replace(OPAQUE, secrets.token_hex(_OPAQUE_BYTES))
