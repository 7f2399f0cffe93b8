"""A manifest: a CSV file that gives saved files their URLs, and may say when each was fetched."""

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
    """The rows of a manifest."""

    files: list[str] = field(default_factory=list)
    """The files that it lists, in order, in the form of sources."""
    entries: dict[Path, tuple[str, datetime | None]] = field(default_factory=dict)
    """The URL and the time of retrieval, by the file's absolute path."""

    def apply(self, document: Document) -> Document:
        """Return the document with its listed URL and time. A mail in a mailbox gets none."""
        if not document.path or document.member or document.path not in self.entries:
            return document
        url, retrieved = self.entries[document.path]
        return replace(document, url=url, retrieved=retrieved or document.retrieved)


def read_manifest(path: Path | None) -> Manifest:
    """Read the columns `file`, `url` and, optionally, `retrieved`. Without a path, return an empty manifest.

    Files are named relative to the manifest's folder.
    """
    manifest = Manifest()
    if path is None:
        return manifest
    for line, row in read_table(path):
        if "file" not in row or not WEB_URL.fullmatch(row.get("url", "")):
            raise SourceError(str(path), f"line {line} needs a 'file', and an http(s) address as its 'url'")
        try:
            retrieved = _parse_time(row["retrieved"]) if "retrieved" in row else None
        except (ValueError, OverflowError):
            advice = "write 'retrieved' like 2027-01-31 or 2027-01-31T09:00Z"
            raise SourceError(str(path), f"line {line}: {advice}") from None
        file = os.path.normpath(path.parent / row["file"])
        manifest.files.append(file)
        manifest.entries[Path(file).resolve()] = row["url"], retrieved
    return manifest


def _parse_time(text: str) -> datetime:
    """Parse an ISO 8601 date or time into UTC. One without a zone is taken to be in UTC."""
    time = datetime.fromisoformat(text)
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)
