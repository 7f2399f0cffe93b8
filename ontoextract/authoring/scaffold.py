"""`domain new`: write a new domain from the files in `templates/`."""

import os
from pathlib import Path
from string import Template
from urllib.parse import quote

from ontoextract.common.text import words
from ontoextract.domain.folders import OUR_ADDRESS, DomainFolders, locate, shipped_domains
from ontoextract.errors import OntoextractError

_TEMPLATES = Path(__file__).with_name("templates")


def write_domain(folder: Path, extend: str | None = None) -> list[Path]:
    """Write a small working domain, or an extension of another, and return its files.

    An extension gets an example field if there is a template for the domain that it extends.
    """
    require_empty(folder)
    values = {"name": name_in_iris(folder)}
    layers = [_TEMPLATES / "new"]
    if extend is not None:
        base = locate(extend)
        values["imported"] = _import_iri(base, folder)
        layers = [_TEMPLATES / "extension"]
        if _is_shipped(base):
            layers.append(_TEMPLATES / f"extension-of-{base.name}")

    written = []
    for layer in layers:
        for template in sorted(filter(Path.is_file, layer.rglob("*"))):
            written.append(path := folder / template.relative_to(layer))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(template.read_text("utf-8")).safe_substitute(values), "utf-8")
    return sorted(written)


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(not path.name.startswith(".") for path in folder.iterdir())):
        raise OntoextractError(f"{folder} is not empty. Give a new or empty folder.")


def name_in_iris(folder: Path) -> str:
    return quote("-".join(words(folder.resolve().name))) or "domain"


def _is_shipped(domain: DomainFolders) -> bool:
    return domain.reference in shipped_domains()


def _import_iri(base: DomainFolders, folder: Path) -> str:
    """Return the IRI by which a domain in this folder imports the base."""
    if _is_shipped(base):
        return OUR_ADDRESS + base.name
    return quote(os.path.relpath(base.reference, folder.resolve() / "ontologies")) + "/"
