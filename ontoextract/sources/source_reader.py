"""What the user named, as documents: files, folders, mailboxes, archives, URLs and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.errors import SourceError
from ontoextract.sources import mailbox, warc
from ontoextract.sources.document import Document, MediaType
from ontoextract.sources.format_detection import BY_SUFFIX, identify
from ontoextract.sources.limits import MAX_DOCUMENT_BYTES
from ontoextract.sources.manifest import Manifest
from ontoextract.sources.prefilter import Sieve

STANDARD_INPUT = "-"
_OTHER_URL = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_ONE_MAIL = re.compile(r"(.+)#\d+")
_ONE_ADDRESS = re.compile(r"(.+?)#https?://.+")
_ASSET = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|bmp|tiff?|eps|mp[34]|webm|mov|ogg|wav|woff2?|[ot]tf|eot"
    r"|s?css|less|m?js|map|wasm|py|pyc|sh|json|jsonl|jsonld|webmanifest|xml|rss|ya?ml|toml|[ct]sv|ics|bib"
    r"|ttl|trig|n[tq]|rq|sqlite|db|zip|t?gz|tar|bz2|xz|7z|docx?|pptx?|xlsx?|od[tps])$",
    re.I,
)

_Found = Document | SourceError | warc.Archive


def gather(
    sources: Iterable[str], manifest: Manifest | None = None, sieve: Sieve | None = None
) -> Iterator[Document | SourceError]:
    """Every document, in the order given. A failure takes its document's place, and the rest go on."""
    for found in find(sources, manifest, sieve):
        try:
            yield from found.pages() if isinstance(found, warc.Archive) else [found]
        except OSError as error:
            yield _failure(found.source, error)


def find(sources: Iterable[str], manifest: Manifest | None = None, sieve: Sieve | None = None) -> Iterator[_Found]:
    """Like `gather`, but it leaves an archive's file to be read by whoever takes it."""
    sieve = sieve or Sieve()
    for source in expand(sources):
        try:
            for found in _read(source, sieve):
                if not isinstance(found, Document) or found.is_capture:
                    yield found
                elif sieve.admits(found):
                    yield manifest.apply(found) if manifest else found
        except SourceError as error:
            yield error
        except OSError as error:
            yield _failure(source, error)


def _failure(source: str, error: OSError) -> SourceError:
    return SourceError(_printable(source), (error.strerror or str(error)).lower())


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
    return not name.startswith(".") and (not is_asset(name) or bool(warc.NAME.search(name)))


def is_asset(name: str) -> bool:
    return _ASSET.search(name) is not None


def _is_special(path: Path) -> bool:
    """A pipe or a device, which could keep a reader waiting for ever."""
    try:
        return path.exists() and not path.is_file()
    except OSError:
        return False


def _read(source: str, sieve: Sieve) -> Iterator[_Found]:
    if source == STANDARD_INPUT:
        yield from _read_stream(source, sys.stdin.buffer, datetime.now(UTC), None, sieve)
    elif has_web_scheme(source):
        from ontoextract.sources.fetcher import fetch  # httpx is slow to import

        yield fetch(source)
    elif _OTHER_URL.match(source):
        raise SourceError(source, "only http and https URLs can be fetched")
    elif not source or "\0" in source:
        raise SourceError(repr(source), "not a file name")
    elif (mail := _ONE_MAIL.fullmatch(source)) and not os.path.lexists(source) and Path(mail[1]).is_file():
        mails = _read_file(_printable(mail[1]), Path(mail[1]), sieve)
        yield next((it for it in mails if it.source == _printable(source)), SourceError(source, "no such mail"))
    elif (page := _ONE_ADDRESS.fullmatch(source)) and not os.path.lexists(source) and Path(page[1]).is_file():
        captures = [it for it in gather([page[1]]) if it.source == _printable(source)]
        yield from captures or [SourceError(source, "no such page in the archive")]
    else:
        yield from _read_file(_printable(source), Path(source), sieve)


def _read_file(source: str, path: Path, sieve: Sieve) -> Iterator[_Found]:
    if path.is_dir():
        os.scandir(path).close()  # raises if it is unreadable rather than empty
        raise SourceError(source, "no pages in this folder")
    with path.open("rb") as stream:
        changed = datetime.fromtimestamp(os.fstat(stream.fileno()).st_mtime, UTC)
        yield from _read_stream(source, stream, changed, path, sieve)


def _read_stream(
    source: str, stream: BinaryIO, retrieved: datetime, path: Path | None, sieve: Sieve
) -> Iterator[_Found]:
    claimed = BY_SUFFIX.get(path.suffix.lower()) if path else None
    absolute = path.resolve() if path else None
    first_line = stream.readline(MAX_DOCUMENT_BYTES)
    if not mailbox.is_separator(first_line):
        head = first_line + stream.read(warc.HEAD_BYTES)
        if not warc.starts_record(head) and not (head and warc.NAME.search(source)):
            content = head + stream.read(max(MAX_DOCUMENT_BYTES + 1 - len(head), 0))
            yield Document(source, content, identify(source, content, claimed), retrieved, path=absolute)
        elif absolute and absolute.is_file():
            yield warc.Archive(source, absolute, absolute.stat().st_size, sieve)
        else:
            yield from warc.piped_pages(source, head, stream, sieve)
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
