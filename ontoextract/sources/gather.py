"""What the user named, as documents: files, folders, mailboxes, URLs and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from ontoextract.errors import SourceError
from ontoextract.sources import mailbox
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.formats import BY_SUFFIX, identify
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES
from ontoextract.sources.manifest import Manifest

STANDARD_INPUT = "-"
_WEB_URL = re.compile(r"https?://", re.I)
_OTHER_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_ONE_MAIL = re.compile(r"(.+)#\d+")
_ASSET = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|eps|mp[34]|webm|mov|ogg|wav|woff2?|[ot]tf|eot"
    r"|s?css|less|m?js|map|wasm|py|pyc|sh|json|jsonl|jsonld|webmanifest|xml|rss|ya?ml|toml|[ct]sv|ics|bib"
    r"|ttl|trig|n[tq]|rq|sqlite|db|zip|t?gz|tar|bz2|xz|7z|docx?|pptx?|xlsx?|od[tps])$",
    re.I,
)


def gather(sources: Iterable[str], manifest: Manifest | None = None) -> Iterator[Document | SourceError]:
    """Every document, in the order given. A failure takes its document's place, and the rest go on."""
    for source in expand(sources):
        try:
            for found in _read(source):
                yield manifest.apply(found) if manifest and isinstance(found, Document) else found
        except SourceError as error:
            yield error
        except OSError as error:
            yield SourceError(_printable(source), (error.strerror or str(error)).lower())


def expand(sources: Iterable[str]) -> list[str]:
    """The sources with each folder replaced by its files. Nothing is opened, so a mailbox counts as one."""
    expanded: list[str] = []
    for source in sources:
        is_folder = source != STANDARD_INPUT and os.path.isdir(source)  # noqa: PTH112 (Path reads "" as ".")
        expanded += (is_folder and _files_under(source)) or [source]
    return expanded


def _files_under(folder: str) -> list[str]:
    """A subfolder that cannot be listed is included, so that reading it reports why."""
    found: list[str] = []
    failures: list[OSError] = []
    for parent, subfolders, names in os.walk(folder, onerror=failures.append):
        subfolders[:] = [name for name in subfolders if not name.startswith(".")]
        paths = (os.path.join(parent, name) for name in names if _may_be_page(name))  # noqa: PTH118 (keeps "./")
        found += (path for path in paths if not _is_special(Path(path)))
    found += (failure.filename for failure in failures)
    return sorted(found, key=lambda path: Path(path).parts)


def _may_be_page(name: str) -> bool:
    return not name.startswith(".") and not is_asset(name)


def is_asset(name: str) -> bool:
    return _ASSET.search(name) is not None


def _is_special(path: Path) -> bool:
    """A pipe or a device, which could keep a reader waiting for ever."""
    try:
        return path.exists() and not path.is_file()
    except OSError:
        return False


def _read(source: str) -> Iterator[Document | SourceError]:
    if source == STANDARD_INPUT:
        yield from _read_stream(source, sys.stdin.buffer, datetime.now(UTC), None)
    elif _WEB_URL.match(source):
        from ontoextract.sources.web import fetch  # httpx is slow to import

        yield fetch(source)
    elif _OTHER_URL.match(source):
        raise SourceError(source, "only http and https URLs can be fetched")
    elif not source or "\0" in source:
        raise SourceError(repr(source), "not a file name")
    elif (mail := _ONE_MAIL.fullmatch(source)) and not os.path.lexists(source) and Path(mail[1]).is_file():
        mails = _read_file(_printable(mail[1]), Path(mail[1]))
        yield next((it for it in mails if it.source == _printable(source)), SourceError(source, "no such mail"))
    else:
        yield from _read_file(_printable(source), Path(source))


def _read_file(source: str, path: Path) -> Iterator[Document | SourceError]:
    if path.is_dir():
        os.scandir(path).close()  # raises if it is unreadable rather than empty
        raise SourceError(source, "no pages in this folder")
    with path.open("rb") as stream:
        changed = datetime.fromtimestamp(os.fstat(stream.fileno()).st_mtime, UTC)
        yield from _read_stream(source, stream, changed, path)


def _read_stream(
    source: str, stream: BinaryIO, retrieved: datetime, path: Path | None
) -> Iterator[Document | SourceError]:
    claimed = BY_SUFFIX.get(path.suffix.lower()) if path else None
    absolute = path.resolve() if path else None
    first_line = stream.readline(MAX_DOCUMENT_BYTES)
    if not mailbox.is_separator(first_line):
        content = first_line + stream.read(MAX_DOCUMENT_BYTES + 1 - len(first_line))
        yield Document(source, content, identify(source, content, claimed), retrieved, path=absolute)
        return
    for place, mail in enumerate(mailbox.mails(stream), 1):
        alone = claimed is MediaType.MAIL and place == 1  # some programs save a single mail with its separator
        name, member = (source, None) if alone else (f"{source}#{place}", str(place))
        try:
            yield Document(name, mail, identify(name, mail, MediaType.MAIL), retrieved, path=absolute, member=member)
        except SourceError as error:
            yield error


def _printable(source: str) -> str:
    """A file's name need not be UTF-8, but all that we write is."""
    return os.fsencode(source).decode("utf-8", "backslashreplace")
