"""A manifest gives saved files their addresses on the web, and may say when each was fetched."""

import os
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

from ontoextract.common.safe_text import WEB_URL
from ontoextract.errors import SourceError
from ontoextract.sources.csv_table import read_table
from ontoextract.sources.document import Document


@dataclass(frozen=True)
class Manifest:
    files: list[str] = field(default_factory=list)
    entries: dict[Path, tuple[str, datetime | None]] = field(default_factory=dict)

    def apply(self, document: Document) -> Document:
        if not document.path or document.member or document.path not in self.entries:
            return document
        url, retrieved = self.entries[document.path]
        return replace(document, url=url, retrieved=retrieved or document.retrieved)


def read_manifest(path: Path | None) -> Manifest:
    """A CSV file with the columns `file`, `url` and perhaps `retrieved`. Files are named from its own folder."""
    manifest = Manifest()
    for line, row in read_table(path) if path else ():
        assert path
        if "file" not in row or not WEB_URL.fullmatch(row.get("url", "")):
            raise SourceError(str(path), f"line {line} needs a 'file', and an http(s) address as its 'url'")
        try:
            retrieved = datetime.fromisoformat(row["retrieved"]) if "retrieved" in row else None
        except ValueError:
            raise SourceError(
                str(path), f"line {line}: write 'retrieved' like 2027-01-31 or 2027-01-31T09:00Z"
            ) from None
        file = os.path.normpath(path.parent / row["file"])
        manifest.files.append(file)
        when = retrieved and retrieved.replace(tzinfo=retrieved.tzinfo or UTC).astimezone(UTC)
        manifest.entries[Path(file).resolve()] = row["url"], when
    return manifest
