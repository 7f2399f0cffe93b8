from ontoextract.errors import OntoextractError


class StoreError(OntoextractError):
    """A store is missing, busy, damaged, or of a newer format."""
