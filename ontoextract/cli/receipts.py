"""The report of a command that puts pages in a store."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ontoextract.cli.terminal import Tally, counted, note
from ontoextract.errors import SourceError

if TYPE_CHECKING:
    from ontoextract.store.writer import Receipt

_REMARKS = {
    "passed over": "the page now gives nothing, so what it said before stands",
    "not kept": "its bytes are not kept, so what it said before stands: ingest it again",
}


class Receipts(Tally):
    def __init__(self) -> None:
        super().__init__()
        self._changes, self._kinds, self._violations = Counter[str](), Counter[str](), 0

    def take(self, outcomes: "Iterable[Receipt | SourceError]") -> None:
        for receipt in self.successes(outcomes):
            self._changes[receipt.change] += 1
            self._kinds.update(filter(None, [receipt.kind]))
            self._violations += len(receipt.violations)
            for message in filter(None, (*receipt.violations, _REMARKS.get(receipt.change))):
                note(f"{receipt.source}: {message}")

    def summarise(self, store: Path, records: int) -> None:
        if pages := self.done + self.failed:
            note(f"{counted(pages, 'page')}: {listed(self._changes + Counter(failed=self.failed))}.")
        if self._kinds:
            note(f"Read as: {listed(self._kinds)}. SHACL found {counted(self._violations, 'violation')}.")
        note(f"{store} holds {counted(records, 'record')}.")


def listed(counts: Counter[str]) -> str:
    return ", ".join(f"{number} {name}" for name, number in counts.most_common())
