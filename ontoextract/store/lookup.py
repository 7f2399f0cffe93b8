"""The entities and sources that a user means."""

import os
from pathlib import Path

from ontoextract.errors import NotFoundError
from ontoextract.identity.paths import slug
from ontoextract.store.db.entity_tables import RECORD_SCOPE
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.saved_pages import printable_path

_LISTED = 5


def find_entity(ledger: Ledger, given: str) -> str:
    """By its IRI, its path, or the last step of a record's path, such as `quill-2027`. Redirects are followed."""
    given = printable_path(given)
    path = given.strip("<>").removeprefix(ledger.setting("base"))
    found = ledger.column("SELECT path FROM iris WHERE path = ?", path)
    found = found or ledger.column(
        "SELECT path FROM iris WHERE scope = ? AND path LIKE ?", RECORD_SCOPE, f"%/{slug(path)}"
    )
    targets = list(dict.fromkeys(ledger.iris.follow(it) for it in found))
    if len(targets) == 1:
        return targets[0]
    near = targets or ledger.column(
        "SELECT path FROM entities WHERE summary NOT NULL AND path LIKE ? ORDER BY path LIMIT ?",
        *(f"%/{slug(path.rpartition('/')[2]).split('-')[0]}%", _LISTED),
    )
    hint = (
        f"did you mean {' or '.join(near)}?" if near else "`ontoextract export --format jsonl` gives each record's id"
    )
    raise NotFoundError(f"the store has no '{given}': {hint}")


def find_sources(ledger: Ledger, given: str) -> list[int]:
    """By its file, its folder, its address, or the IRI of its graph. A mailbox stands for all its mails."""
    path = printable_path(Path(os.path.realpath(given))) if given and "\0" not in given else None
    given = printable_path(given)
    return ledger.column(
        """SELECT id FROM sources
           WHERE ?1 IN (given, url) OR path = ?2 OR path || '#' || member = ?2 OR path BETWEEN ?2 || '/' AND ?2 || '0'
           UNION SELECT source FROM readings WHERE graph = ?3 OR address = ?1""",
        *(given, path, given.strip("<>").removeprefix(ledger.setting("base"))),
    )


def find_domains(ledger: Ledger, given: str | None) -> list[str]:
    """The names of all the store's domains, or of the one with this name or folder."""
    names = dict(ledger.run("SELECT name, reference FROM domains ORDER BY name"))
    found = [
        name for name, reference in names.items() if not given or given == name or os.path.realpath(given) == reference
    ]
    if given and not found:
        raise NotFoundError(f"the store has no domain '{given}': it has {', '.join(names) or 'none'}")
    return found


def source_name(ledger: Ledger, source: int | None, correction: int | None = None) -> str | None:
    if correction:
        return f"correction {correction}"
    name: str | None = ledger.value("SELECT given FROM sources WHERE id = ?", source)
    return name
