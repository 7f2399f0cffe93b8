"""The filters of `changes`: which records a name stands for, and which of the history's fields a key does."""

from collections.abc import Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.views import ViewField
from ontoextract.errors import NotFoundError, UsageError
from ontoextract.rdf.namespaces import local_name
from ontoextract.store.db.ledger import Ledger
from ontoextract.store.lookup import find_entity


def find_records(ledger: Ledger, given: str, domains: Sequence[str]) -> list[str]:
    """Return the path of the named record; or, for a name with `*`, of all the records that it matches."""
    if "*" not in given:
        return [find_entity(ledger, given)]
    pattern = given.removeprefix(ledger.base).lower()
    paths = [path for domain in domains for path in ledger.entities.records(domain)]
    if found := [path for path in paths if fnmatchcase(path, pattern) or fnmatchcase(path.rpartition("/")[2], pattern)]:
        return found
    raise NotFoundError(f"no record matches '{given}': `ontoextract export --format jsonl` gives each record's id")


def history_fields(keys: Sequence[str], domains: Sequence[Domain]) -> set[str]:
    """Return the names that the history has for these keys of the JSON record, or for these names of its own."""
    names_by_key = {"type": {"type"}}
    for domain in domains:
        fields = domain.views.all_fields()
        for field in fields:
            names_by_key.setdefault(field.key, set()).update(_names_in_history(field, fields, domain))
    known = {name: {name} for names in names_by_key.values() for name in names} | names_by_key
    found = set()
    for key in keys:
        name = without_qualifier(key)
        if name not in known:
            close = get_close_matches(name, names_by_key) or names_by_key
            raise UsageError(f"no record has a field '{key}': use {', '.join(close)}")
        found |= known[name] if name == key else {key}
    return found


def without_qualifier(field: str) -> str:
    """Return a field of the history without what tells one item of a list from the others."""
    return field.partition(" (")[0]


def _names_in_history(field: ViewField, fields: Sequence[ViewField], domain: Domain) -> set[str]:
    """Return the names that `MergedEntity.field_name` can give to the value that holds a field."""
    property_, names = field.path[0], {field.key}
    own = domain.shortcuts.get(property_)
    if sum(other.path[0] == property_ for other in fields) > 1:
        names.add(local_name(property_))
    for other in fields:
        shortcut = domain.shortcuts.get(other.path[0])
        is_same_part = own and shortcut and (own.query, own.case) == (shortcut.query, shortcut.case)
        if is_same_part or (shortcut and shortcut.among == property_):
            names.add(other.key)
    return names
