from ontoextract.errors import OntoextractError


class StoreError(OntoextractError):
    """A store is missing, busy, damaged, or of a newer format."""


class NotFoundError(OntoextractError):
    """The store has nothing, or more than one thing, by the name that was given."""
