"""Minting. An IRI is minted once and never reused; one that is merged away redirects."""

import secrets
from collections.abc import Callable, Iterator

from ontoextract.identity.rules import OPAQUE
from ontoextract.store.ledger import Ledger, timestamp

RECORDS, SHARED = "record", "shared"
_NUMBERED_NAMESAKES = 9
_OPAQUE_BYTES = 6


def parts_of(record: str) -> str:
    return f"/{record}"


class Iris:
    def __init__(self, ledger: Ledger, domain: str) -> None:
        self._ledger = ledger
        self._domain = domain

    def known(self, scope: str, key: str) -> list[str]:
        """Oldest first."""
        return self._ledger.column(
            "SELECT path FROM iris WHERE scope = ? AND key = ? AND domain = ? AND redirect IS NULL ORDER BY minted",
            *(scope, key, self._domain),
        )

    def get(self, scope: str, key: str, propose: Callable[[], str]) -> str:
        known = self.known(scope, key)
        return known[0] if known else self.mint(scope, key, propose())

    def mint(self, scope: str, key: str, wanted: str) -> str:
        path = next(path for path in _candidates(wanted) if not self.minted(path))
        self._ledger.insert("iris", path=path, domain=self._domain, scope=scope, key=key, minted=timestamp())
        return path

    def minted(self, path: str) -> str:
        """When, or "" if never."""
        return self._ledger.value("SELECT minted FROM iris WHERE path = ?", path) or ""

    def absorb(self, record: str, into: str) -> None:
        """Redirect a record. Each of its parts redirects to its counterpart, or moves over under its own IRI."""
        self._redirect(record, into)
        parts = self._ledger.run("SELECT path, key FROM iris WHERE scope = ? AND redirect IS NULL", parts_of(record))
        for path, key in parts.fetchall():
            if counterparts := self.known(parts_of(into), key):
                self._redirect(path, counterparts[0])
            else:
                self._ledger.run("UPDATE iris SET scope = ? WHERE path = ?", parts_of(into), path)

    def _redirect(self, path: str, target: str) -> None:
        """Those that led here go straight to the target, so there are no chains."""
        self._ledger.run("UPDATE iris SET redirect = ? WHERE path = ? OR redirect = ?", target, path, path)


def _candidates(wanted: str) -> Iterator[str]:
    if OPAQUE not in wanted:
        yield wanted
        yield from (f"{wanted}-{number}" for number in range(2, _NUMBERED_NAMESAKES + 1))
        wanted += f"-{OPAQUE}"
    while True:
        yield wanted.replace(OPAQUE, secrets.token_hex(_OPAQUE_BYTES))
