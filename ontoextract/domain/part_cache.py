"""Keep the compiled parts of a domain between runs, for as long as its Turtle and the code stay the same."""

import copyreg
import io
import pickle
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import pyoxigraph

from ontoextract.common.disk_cache import code_digest, digest, read_entry, write_entry
from ontoextract.domain.folders import DomainFolders
from ontoextract.rdf.turtle import Triples, text_of

Part = TypeVar("Part")
_File = tuple[Path, bytes]

# The layers allow the compiler to import only these.
_CODE = code_digest("domain/**/*.py", "rdf/*.py", "common/*.py", "errors.py")


class PartCache:
    """The cache's entries for one domain. Each part has its own, so that a command loads only what it needs."""

    def __init__(self, folders: DomainFolders) -> None:
        self._folders = folders

    @cached_property
    def triples(self) -> Triples:
        """The statements of the ontology files. The other parts refer to this one, and hold no copy of it."""
        return self._get("triples", self._folders.read_ontologies, shared=None)

    def get(self, name: str, compile_part: Callable[[], Part]) -> Part:
        """Return the part as an earlier run compiled it, or else compile it and keep it. A mistake is never kept."""
        return self._get(name, compile_part, shared=self.triples)

    def _get(self, name: str, compile_part: Callable[[], Part], shared: Triples | None) -> Part:
        if (files := self._files) is None:
            return compile_part()
        if (content := read_entry(name, self._key)) is not None:
            part: Part = _Unpickler(content, shared).load()
            return part
        part = compile_part()
        if self._read_files() == files:
            write_entry(name, self._key, lambda: _pickled(part, shared))
        else:
            self._files = None  # One was edited meanwhile, so this part, and any that builds on it, belong to no key.
        return part

    @cached_property
    def _files(self) -> list[_File] | None:
        """The files that make the key, or None if nothing is to be kept."""
        # The entries of a temporary domain would only displace others, and `learn` tries out words of pages in one.
        return None if self._folders.is_temporary else self._read_files()

    @cached_property
    def _key(self) -> str:
        inputs: list[str | bytes] = [_CODE, pyoxigraph.__version__]
        inputs += (domain.reference for domain in self._folders.lineage)
        for path, content in self._files or ():
            # Messages name the path, and relative IRIs start from where it leads. The text depends on chardet.
            inputs += (str(path), str(path.resolve()), content, text_of(path, content))
        return digest(inputs)

    def _read_files(self) -> list[_File] | None:
        try:
            return [(path, path.read_bytes()) for path in self._folders.ontology_files() + self._folders.shape_files()]
        except OSError:
            return None  # The compiler names the file that cannot be read.


class _SharedTriples:
    """Stands for the statements of the ontology files in the pickle of another part."""


def _pickled(part: object, shared: Triples | None) -> bytes:
    def reduce_triples(triples: Triples) -> Any:
        return (_SharedTriples, ()) if triples is shared else triples.__reduce__()

    content = io.BytesIO()
    pickler = pickle.Pickler(content)
    pickler.dispatch_table = {**copyreg.dispatch_table, Triples: reduce_triples}
    pickler.dump(part)
    return content.getvalue()


class _Unpickler(pickle.Unpickler):
    def __init__(self, content: memoryview, shared: Triples | None) -> None:
        super().__init__(io.BytesIO(content))
        self._shared = shared

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        return (lambda: self._shared) if found is _SharedTriples else found
