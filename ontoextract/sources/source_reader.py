"""Reads the sources that a user names into documents: files, folders, mailboxes, archives, URLs and standard input."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.errors import SourceError
from ontoextract.sources import warc
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, Document, MediaType
from ontoextract.sources.format_detection import MEDIA_TYPE_BY_SUFFIX, detect_media_type, is_asset
from ontoextract.sources.manifest import Manifest
from ontoextract.sources.prefilter import Prefilter
from ontoextract.sources.saved_pages import is_resource_folder, with_saved_sheets

STANDARD_INPUT = "-"
_URL_SCHEME = re.compile(r"[a-z][a-z0-9+.-]+://", re.I)
_MAIL_IN_MAILBOX = re.compile(r"(?P<file>.+)#\d+")
_PAGE_IN_ARCHIVE = re.compile(r"(?P<file>.+?)#https?://.+")
_MBOX_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From \S.{0,200} \d\d?:\d\d(?::\d\d)?(?: \S+)? \d{4}\b")
_MBOX_ESCAPED_FROM = re.compile(rb">+From ")

_Item = Document | SourceError | warc.Archive


def read_sources(
    sources: Iterable[str], manifest: Manifest | None = None, prefilter: Prefilter | None = None
) -> Iterator[Document | SourceError]:
    """Yield every document of the sources, in order. A failure is yielded in its document's place, and not raised."""
    for item in scan_sources(sources, manifest, prefilter):
        if not isinstance(item, warc.Archive):
            yield item
            continue
        try:
            yield from item.pages()
        except OSError as error:
            yield _as_source_error(item.source, error)


def scan_sources(
    sources: Iterable[str], manifest: Manifest | None = None, prefilter: Prefilter | None = None
) -> Iterator[_Item]:
    """Do as `read_sources` does, but yield a WARC file unread, so that a cluster can split it among its workers."""
    prefilter = prefilter or Prefilter()
    sources = expand_folders(sources)
    archives = filter(os.path.isfile, filter(warc.has_archive_name, sources))
    originals = warc.CaptureIndex(Path(archive).resolve() for archive in archives)
    for source in sources:
        try:
            for item in _read_source(source, prefilter):
                if isinstance(item, warc.Archive):
                    yield replace(item, originals=originals)
                elif not isinstance(item, Document) or item.is_capture:  # `warc` has applied the prefilter.
                    yield item
                elif prefilter.admits(item):
                    yield with_saved_sheets(manifest.apply(item) if manifest else item)
        except SourceError as error:
            yield error
        except OSError as error:
            yield _as_source_error(source, error)


def expand_folders(sources: Iterable[str]) -> list[str]:
    """Return the sources with each folder replaced by its files. A mailbox counts as one."""
    expanded: list[str] = []
    for source in sources:
        is_folder = source != STANDARD_INPUT and os.path.isdir(source)  # noqa: PTH112 (Path reads "" as ".")
        if is_folder and (files := _files_under(source)):
            expanded += files
        else:
            expanded.append(source)  # An empty folder stays, so that reading it reports that.
    return expanded


def _files_under(folder: str) -> list[str]:
    """Return the files that may hold pages, sorted. An unreadable subfolder is included, so that it is reported."""
    files: list[str] = []
    errors: list[OSError] = []
    for parent, subfolders, names in os.walk(folder, onerror=errors.append):
        subfolders[:] = [
            name for name in subfolders if not name.startswith(".") and not is_resource_folder(Path(parent, name))
        ]
        paths = (os.path.join(parent, name) for name in names if _may_hold_pages(name))  # noqa: PTH118 (keeps "./")
        files += (path for path in paths if not _is_special_file(Path(path)))
    files += (error.filename for error in errors)
    return sorted(files, key=lambda path: Path(path).parts)


def _may_hold_pages(name: str) -> bool:
    is_hidden = name.startswith((".", "~$"))  # Word keeps a lock file beside an open document.
    return not is_hidden and (not is_asset(name) or warc.has_archive_name(name))


def _is_special_file(path: Path) -> bool:
    """Return whether it is a pipe or a device, which could block a reader for ever."""
    try:
        return path.exists() and not path.is_file()
    except OSError:
        return False


def _read_source(source: str, prefilter: Prefilter) -> Iterator[_Item]:
    if source == STANDARD_INPUT:
        yield from _read_stream(source, sys.stdin.buffer, datetime.now(UTC), None, prefilter)
    elif has_web_scheme(source):
        from ontoextract.sources.web_reader import fetch  # httpx is slow to import

        yield fetch(source)
    elif _URL_SCHEME.match(source):
        raise SourceError(source, "only http and https URLs can be fetched")
    elif not source or "\0" in source:
        raise SourceError(repr(source), "not a file name")
    elif mailbox := _containing_file(source, _MAIL_IN_MAILBOX):
        mails = (mail for mail in _read_file(mailbox, prefilter) if mail.source == _display_name(source))
        yield next(mails, SourceError(source, "no such mail"))
    elif archive := _containing_file(source, _PAGE_IN_ARCHIVE):
        captures = [capture for capture in read_sources([archive]) if capture.source == _display_name(source)]
        yield from captures or [SourceError(source, "no such page in the archive")]
    else:
        yield from _read_file(source, prefilter)


def _containing_file(source: str, pattern: re.Pattern[str]) -> str | None:
    """Return FILE for a source of the form `FILE#PART`, unless the whole source is itself the name of a file."""
    match = pattern.fullmatch(source)
    if match and not os.path.lexists(source) and Path(match["file"]).is_file():
        return match["file"]
    return None


def _read_file(name: str, prefilter: Prefilter) -> Iterator[_Item]:
    source, path = _display_name(name), Path(name)
    if path.is_dir():
        os.scandir(path).close()  # This raises if the folder is unreadable rather than empty.
        raise SourceError(source, "no pages in this folder")
    with path.open("rb") as stream:
        modified = datetime.fromtimestamp(os.fstat(stream.fileno()).st_mtime, UTC)
        yield from _read_stream(source, stream, modified, path, prefilter)


def _read_stream(
    source: str, stream: BinaryIO, retrieved: datetime, path: Path | None, prefilter: Prefilter
) -> Iterator[_Item]:
    """Read a file or standard input as a mailbox, an archive or a single document, as its first bytes show."""
    declared = MEDIA_TYPE_BY_SUFFIX.get(path.suffix.lower()) if path else None
    absolute_path = path.resolve() if path else None
    first_line = stream.readline(MAX_DOCUMENT_BYTES)
    if _MBOX_SEPARATOR.match(first_line):
        yield from _read_mailbox(source, stream, retrieved, absolute_path, is_eml=declared is MediaType.MAIL)
        return
    head = first_line + stream.read(warc.HEAD_BYTES)
    is_archive = warc.starts_record(head) or (bool(head) and warc.has_archive_name(source))
    if not is_archive:
        content = head + stream.read(max(MAX_DOCUMENT_BYTES + 1 - len(head), 0))
        yield Document(source, content, detect_media_type(source, content, declared), retrieved, path=absolute_path)
    elif absolute_path and absolute_path.is_file():
        yield warc.Archive(source, absolute_path, absolute_path.stat().st_size, prefilter)
    else:
        yield from warc.read_piped_archive(source, head, stream, prefilter)


def _read_mailbox(
    source: str, stream: BinaryIO, retrieved: datetime, path: Path | None, is_eml: bool
) -> Iterator[Document | SourceError]:
    for position, mail in enumerate(_split_mbox(stream), start=1):
        if is_eml and position == 1:  # Some programs save a single mail with its separator.
            name, member = source, None
        else:
            name, member = f"{source}#{position}", str(position)
        try:
            media_type = detect_media_type(name, mail, MediaType.MAIL)
        except SourceError as error:
            yield error
        else:
            yield Document(name, mail, media_type, retrieved, path=path, member=member)


def _split_mbox(stream: BinaryIO) -> Iterator[bytes]:
    """Yield the mails of an mbox (RFC 4155) whose first separator has been read. An oversized mail is truncated."""
    mail = bytearray()
    while line := stream.readline(MAX_DOCUMENT_BYTES):
        if _MBOX_SEPARATOR.match(line):
            yield _trim_mail(mail)
            mail.clear()
        elif len(mail) <= MAX_DOCUMENT_BYTES:
            mail += line[1:] if _MBOX_ESCAPED_FROM.match(line) else line
    yield _trim_mail(mail)


def _trim_mail(mail: bytearray) -> bytes:
    """Drop the trailing blank lines, which change when another mail is appended to the mailbox."""
    if len(mail) > MAX_DOCUMENT_BYTES:  # It must stay over the limit, to be refused.
        return bytes(mail)
    return bytes(mail).rstrip(b"\r\n") + b"\n"


def _as_source_error(source: str, error: OSError) -> SourceError:
    return SourceError(_display_name(source), (error.strerror or str(error)).lower())


def _display_name(source: str) -> str:
    """Escape the bytes of a file name that are not UTF-8, since all our output is."""
    return os.fsencode(source).decode("utf-8", "backslashreplace")
