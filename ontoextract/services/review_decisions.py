"""The decisions that a person takes on the review queue. Each is one `correct` command."""

from dataclasses import dataclass
from pathlib import Path

from ontoextract.errors import UsageError
from ontoextract.services import correct
from ontoextract.services.correct import CorrectionReport, KeyValues

_MAX_NUMBER = 2**62


@dataclass(frozen=True)
class Decision:
    """The arguments of a `correct` command."""

    action: str
    """`check`, `set`, `remove`, `merge` or `undo`."""
    record: str = ""
    values: KeyValues = ()
    other: str = ""
    """The record or source to merge."""
    number: int = 0
    """The correction to undo."""

    @classmethod
    def from_json(cls, data: object) -> "Decision":
        """Return the decision that a JSON object describes, or raise a UsageError."""
        match data:
            case {"action": "undo", "number": int(number)} if 0 < number < _MAX_NUMBER:
                return cls("undo", number=number)
            case {"action": "merge", "record": str(record), "other": str(other)}:
                return cls("merge", record, other=other)
            # Values are required: with none, `remove` would take the whole record.
            case {"action": "check" | "set" | "remove" as action, "record": str(record), "values": [_, *_] as values}:
                return cls(action, record, [_key_value(pair) for pair in values])
        raise UsageError("a decision needs an action, with a record and its values, another record, or a number")


def apply_decision(store: Path, decision: Decision) -> CorrectionReport:
    """Make the correction, holding the store's write lock only meanwhile."""
    if decision.action == "undo":
        return correct.undo_correction(store, decision.number)
    if decision.action == "merge":
        return correct.merge_records(store, decision.record, decision.other)
    edit = {"check": correct.check_values, "set": correct.set_values, "remove": correct.remove_values}[decision.action]
    return edit(store, decision.record, decision.values)


def _key_value(pair: object) -> tuple[str, str]:
    match pair:
        case [str(key), str(value)]:
            return key, value.strip()
    raise UsageError("each of a decision's values must be a key and a text")
