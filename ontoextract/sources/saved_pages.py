"""What is saved beside a page: its style sheets, and the folder that a browser makes for a "complete" save."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from html import unescape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from ontoextract.common.decoding import decode
from ontoextract.common.urls import is_same_site
from ontoextract.sources.document import MAX_DOCUMENT_BYTES, Document, MediaType
from ontoextract.sources.style_links import MAX_SHEET_BYTES, SheetCollector, sheet_text

_MAX_FOLDERS_TO_SITE_ROOT = 4
_RESOURCE_FOLDER = re.compile(r"(?P<page>.+)[_-][^\W_]+")
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml")
_BROWSER_MARK = "<!-- saved from url="


def with_saved_sheets(document: Document) -> Document:
    """Return an HTML file's document with those of its style sheets that are on the disk. Nothing is downloaded."""
    if document.media_type is not MediaType.HTML or not document.path or document.member:
        return document
    collector = SheetCollector(document.content, document.path.as_uri())
    for link in collector:
        for path in _possible_files(link.address, document.path, document.url):
            if (text := _read_sheet(path, document.path)) is not None:
                collector.add(link, text, path.as_uri())
                break
    return replace(document, style_sheets=collector.sheets())


def is_resource_folder(folder: Path) -> bool:
    """Return whether a browser made the folder for the frames and images of the page beside it.

    Its name is the page's with `_files`, or with that word in the browser's language.
    """
    if not (name := _RESOURCE_FOLDER.fullmatch(folder.name)):
        return False
    loads_from_it = re.compile(rf"""(?:\bsrc|<link\s[^<>]*href)=["']?(?:\./)?{re.escape(folder.name)}/""", re.I)
    for suffix in _PAGE_SUFFIXES:
        page = folder.with_name(name["page"] + suffix)
        try:
            if not page.is_file() or page.stat().st_size > MAX_DOCUMENT_BYTES:
                continue
            markup = unescape(unquote(decode(page.read_bytes())))
        except OSError:
            continue
        if (folder.name.endswith("_files") or _BROWSER_MARK in markup) and loads_from_it.search(markup):
            return True
    return False


def _possible_files(address: str, page: Path, page_url: str | None) -> Iterator[Path]:
    """Yield where a sheet may be saved. Any folder above the page may be the root of its site."""
    parts = urlsplit(address)
    is_local = parts.scheme == "file" and not parts.netloc
    if not is_local and not is_same_site(address, page_url or ""):
        return
    path = unquote(parts.path, errors="surrogateescape")
    names = [path]
    if parts.query:  # wget keeps it in the file's name.
        names += [f"{path}?{parts.query}", f"{path}?{parts.query}.css"]
    if is_local:
        yield from (Path("/", name) for name in names)
    for root in page.parents[:_MAX_FOLDERS_TO_SITE_ROOT]:
        yield from (root / name.lstrip("/") for name in names)


def _read_sheet(path: Path, page: Path) -> str | None:
    """Return a sheet's text. A page must not bring just any file into a store, so it has to be named as CSS."""
    try:
        if not path.is_file():
            return None
        path = path.resolve()
        status = path.stat()
        is_css = path.name.partition("?")[0].lower().endswith(".css") or path.suffix == ".css"
        is_saved_with_page = path.parent == page.with_name(f"{page.stem}_files")
        if (is_css or is_saved_with_page) and status.st_size <= MAX_SHEET_BYTES:
            return _cached_text(path.read_bytes())
    except (OSError, ValueError):
        pass
    return None


_cached_text = lru_cache(maxsize=32)(sheet_text)
