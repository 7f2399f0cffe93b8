"""Finding the entity, sources or domains that a user's argument refers to."""

import os

from ontoextract.errors import NotFoundError
from ontoextract.identity.node_keys import slug
from ontoextract.store.db.codecs import printable_path
from ontoextract.store.db.ledger import Ledger

_MAX_SUGGESTIONS = 5


def find_entity(ledger: Ledger, given: str) -> str:
    """Return an entity's path, given its IRI, its path, or the last segment of a record's path.

    Redirects are followed. Raises NotFoundError, with suggestions, unless there is exactly one such entity.
    """
    given = printable_path(given)
    path = _without_base(ledger, given)
    matches = [path] if ledger.iris.get(path) else ledger.iris.records_named(slug(path))
    targets = list(dict.fromkeys(map(ledger.iris.follow, matches)))
    if len(targets) == 1:
        return targets[0]
    first_word = slug(path.rpartition("/")[2]).split("-")[0]
    if suggestions := targets or ledger.entities.records_starting_with(first_word, _MAX_SUGGESTIONS):
        raise NotFoundError(f"the store has no '{given}': did you mean {' or '.join(suggestions)}?")
    raise NotFoundError(f"the store has no '{given}': `ontoextract export --format jsonl` gives each record's id")


def find_sources(ledger: Ledger, given: str) -> list[int]:
    """Return the ids of the sources with this file, folder, URL or graph IRI. A mailbox stands for all its mails."""
    path = printable_path(os.path.realpath(given)) if given and "\0" not in given else None
    given = printable_path(given)
    return ledger.sources.find(given, path, graph=_without_base(ledger, given))


def find_domains(ledger: Ledger, given: str | None) -> list[str]:
    """Return the name of the store's domain with this name or folder; or of all its domains, if none is given."""
    references = ledger.domains.references()
    if not given:
        return list(references)
    folder = os.path.realpath(given)
    names = [name for name, reference in references.items() if given == name or folder == reference]
    if not names:
        raise NotFoundError(f"the store has no domain '{given}': it has {', '.join(references) or 'none'}")
    return names


def source_name(ledger: Ledger, source: int | None, correction: int | None = None) -> str | None:
    """Return how to name where a value came from: the correction, or the source as the user wrote it."""
    return f"correction {correction}" if correction else ledger.sources.given(source)


def _without_base(ledger: Ledger, iri: str) -> str:
    return iri.strip("<>").removeprefix(ledger.base)
