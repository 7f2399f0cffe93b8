"""Writes a new domain from the files in `templates/`."""

import os
from pathlib import Path
from string import Template
from urllib.parse import quote

from ontoextract.common.text import words
from ontoextract.domain.folders import OUR_ADDRESS, DomainFolders, locate, shipped_domains
from ontoextract.errors import OntoextractError

_TEMPLATES = Path(__file__).with_name("templates")


def write_domain(folder: Path, extend: str | None = None) -> list[Path]:
    """An extension starts with a worked field where there is a template for what it extends, and else bare."""
    if folder.exists() and (not folder.is_dir() or any(not it.name.startswith(".") for it in folder.iterdir())):
        raise OntoextractError(f"{folder} is not empty: name a new folder")
    values = {"name": quote("-".join(words(folder.resolve().name))) or "domain"}
    layers = [_TEMPLATES / "new"]
    if extend is not None:
        base = locate(extend)
        values["imported"] = _address(base, folder)
        layers = [_TEMPLATES / "extension", *(_TEMPLATES / f"extension-of-{it}" for it in _shipped_name(base))]

    written = []
    for layer in layers:
        for template in sorted(filter(Path.is_file, layer.rglob("*"))):
            written.append(path := folder / template.relative_to(layer))
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(template.read_text("utf-8")).safe_substitute(values), "utf-8")
    return sorted(written)


def _shipped_name(domain: DomainFolders) -> set[str]:
    return {domain.reference} & set(shipped_domains())


def _address(base: DomainFolders, folder: Path) -> str:
    if _shipped_name(base):
        return OUR_ADDRESS + base.name
    return quote(os.path.relpath(base.reference, folder.resolve() / "ontologies")) + "/"
