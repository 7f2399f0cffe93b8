"""HTML from templates. Every link to our own pages is relative, so they work under any host and path."""

from functools import cache
from urllib.parse import urlencode

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from ontoextract.common.safe_text import has_web_scheme


@cache
def environment(*packages: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package) for package in packages])
    return Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)


class Links:
    """From one page."""

    def __init__(self, path: str, base: str, are_files: bool) -> None:
        self._base, self._are_files = base, are_files
        self._root = "../" * (path.count("/") + bool(are_files and path)) or "./"

    def page(self, path: str, **parameters: object) -> str:
        """As a file, a page is the index of a folder, since its parts lie below it."""
        path, mark, fragment = path.partition("#")
        return self.file(f"{path}/" if self._are_files and path else path, **parameters) + mark + fragment

    def file(self, path: str, **parameters: object) -> str:
        query = urlencode({name: value for name, value in parameters.items() if value})
        return self._root + path + (f"?{query}" if query else "")

    def to(self, iri: str | None) -> str | None:
        """None for what is no web address: a page's text never becomes a script."""
        if iri and iri.startswith(self._base):
            return self.page(iri.removeprefix(self._base))
        return iri if iri and has_web_scheme(iri) else None
