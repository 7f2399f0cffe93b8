"""`correct check`: mark values of a record as checked by a person."""

from pathlib import Path

from ontoextract.errors import UsageError
from ontoextract.services.correct import CorrectionReport, KeyValues, apply_correction


def check_values(store: Path, record: str, values: KeyValues, note: str | None = None) -> CorrectionReport:
    """Mark the present values of these keys as checked. A value that is given must be the present one."""
    if not values:
        raise UsageError("nothing to check: name a key of the record")
    return apply_correction(store, lambda curator: curator.check(record, values, note))
