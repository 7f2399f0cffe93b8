"""Write docs/vocabulary.md from the core ontologies and shapes/record.ttl. A comment between their terms is a heading.

Usage: python scripts/write_vocabulary.py
"""

import re
from collections.abc import Iterator
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.rdf.namespaces import OWL, RDF, RDFS, local_name
from ontoextract.rdf.turtle import Triples
from ontoextract.web.pages.ontology_reference import DCTERMS, definition_of, in_english

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "vocabulary.md"
_OPENING = """# The extraction vocabulary

The terms in which a domain says how pages are read, and what becomes of its records.
[How pages are read](extraction.md) shows them at work.
`python scripts/write_vocabulary.py` writes this page from the Turtle, so edit that instead."""
_HEADING_OR_TERM = re.compile(r"(?<=\n\n)# (?P<heading>.+)(?=\n\n)|^(?P<prefix>\w+):(?P<name>[\w-]+)\s", re.MULTILINE)


def vocabulary() -> str:
    files = [*sorted((ROOT / "ontologies" / "core").glob("*.ttl")), ROOT / "shapes" / "record.ttl"]
    return "\n".join([_OPENING, *(line for path in files for line in _chapter(path))]) + "\n"


def _chapter(path: Path) -> Iterator[str]:
    triples, sections = Triples([path]), _sections(path)
    if not sections:
        return
    header = next((triples.about(ontology) for ontology in triples.instances(OWL.Ontology)), {})
    title = in_english(header.get(DCTERMS.title) or header.get(RDFS.label, [])) or path.stem.capitalize()
    summary = in_english(header.get(DCTERMS.description) or header.get(RDFS.comment, []))
    prefixes = dict.fromkeys(triples.short(term).partition(":")[0] for terms in sections.values() for term in terms)
    namespaces = ", ".join(f"`{prefix}:` is `{triples.prefixes[prefix]}`" for prefix in prefixes)
    source = f"From [`{path.name}`](../{path.relative_to(ROOT).as_posix()}), where {namespaces}."
    yield from ("", f"## {title}", "", f"{summary}\n{source}".lstrip())
    for heading, terms in sections.items():
        name, *rest = re.split(r"(?<=\w)\. ", heading, maxsplit=1)
        if name:
            yield from ("", f"### {name}")
        if rest:
            yield from ("", *rest)
        yield from ("", "| term | is a | meaning |", "|---|---|---|")
        for term in terms:
            meaning = re.sub(r"([|*<])", r"\\\1", definition_of(triples, term))
            yield f"| `{triples.short(term)}` | {_kind(term, triples)} | {meaning} |"


def _sections(path: Path) -> dict[str, list[NamedNode]]:
    """Return the terms that the file defines, under the headings that it gives them."""
    triples, heading = Triples([path]), ""
    headings: dict[NamedNode, str] = {}
    for found in _HEADING_OR_TERM.finditer(path.read_text(encoding="utf-8")):
        if found["heading"]:
            heading = found["heading"].strip("- ")
        elif definition_of(triples, term := NamedNode(triples.prefixes.get(found["prefix"], "x:") + found["name"])):
            headings.setdefault(term, heading)
    return {name: [term for term in headings if headings[term] == name] for name in headings.values()}


def _kind(term: NamedNode, triples: Triples) -> str:
    if parent := triples.named(term, RDFS.subClassOf):
        return f"kind of `{triples.short(parent)}`"
    types = [type_ for type_ in triples.objects(term, RDF.type) if isinstance(type_, NamedNode)]
    if own := [type_ for type_ in types if type_ not in OWL and type_ not in RDF and type_ not in RDFS]:
        return f"`{triples.short(own[0])}`"
    name = local_name(types[0]) if types else "term"
    if name.endswith("Property"):
        return "property"
    return "value" if name == "NamedIndividual" else name.lower()


if __name__ == "__main__":
    PAGE.write_text(vocabulary(), encoding="utf-8")
