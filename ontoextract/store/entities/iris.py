"""Minting. An IRI is minted once and never reused; one that is merged away redirects."""

import re
import secrets
from collections.abc import Callable, Iterator

from ontoextract.domain.graph.identity_rules import OPAQUE
from ontoextract.store.db.entity_tables import part_scope
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.forgotten import ForgottenList

_NUMBERED_NAMESAKES = 9
_OPAQUE_BYTES = 6


def is_opaque(path: str) -> bool:
    return re.search(rf"/[0-9a-f]{{{2 * _OPAQUE_BYTES}}}$", path) is not None


class Iris:
    def __init__(self, ledger: Ledger, domain: str) -> None:
        self._ledger = ledger
        self._domain = domain

    def known(self, scope: str, key: str) -> list[str]:
        """Oldest first."""
        return self._ledger.iris.with_key(scope, key, self._domain)

    def get(self, scope: str, key: str, propose: Callable[[], str]) -> str:
        known = self.known(scope, key)
        return known[0] if known else self.mint(scope, key, propose())

    def mint(self, scope: str, key: str, wanted: str) -> str:
        forgotten = ForgottenList(self._ledger)
        path = next(path for path in _candidates(wanted) if not self.minted(path) and not forgotten.has("iri", path))
        self._ledger.iris.add(path, self._domain, scope, key)
        return path

    def minted(self, path: str) -> str:
        """When, or "" if never."""
        return self._ledger.iris.minted(path)

    def rekey(self, path: str, scope: str, key: str) -> None:
        """The same thing is now known by another key: it keeps its IRI, or leads to the one that has that key."""
        ledger, taken = self._ledger, self.known(scope, key)
        if not taken:
            ledger.iris.set_key(path, scope, key)
        elif path not in taken and not ledger.links.has_any(path):
            ledger.iris.redirect_permanently(path, taken[0])

    def absorb(self, record: str, into: str) -> None:
        """Redirect a record. Each of its parts redirects to its counterpart, or moves over under its own IRI."""
        self.redirect(record, into)
        for part in self._ledger.iris.unredirected_parts(record):
            if counterparts := self.known(part_scope(into), part.key):
                self.redirect(part.path, counterparts[0])
            else:
                self._ledger.iris.set_key(part.path, part_scope(into), part.key)

    def revive(self, record: str) -> None:
        """Undo `absorb`."""
        self.redirect(record, None)
        self._ledger.iris.restore_parts(record)

    def redirect(self, path: str, target: str | None) -> None:
        self._ledger.iris.set_redirect(path, target)


def _candidates(wanted: str) -> Iterator[str]:
    if OPAQUE not in wanted:
        yield wanted
        yield from (f"{wanted}-{number}" for number in range(2, _NUMBERED_NAMESAKES + 1))
        wanted += f"-{OPAQUE}"
    while True:
        yield wanted.replace(OPAQUE, secrets.token_hex(_OPAQUE_BYTES))
