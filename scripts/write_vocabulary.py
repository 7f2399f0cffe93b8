"""Write docs/vocabulary.md from the core ontologies, shapes/record.ttl, and what the functions and traits declare.

In the Turtle, a comment between the terms is a heading.

Usage: python scripts/write_vocabulary.py
"""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.authoring.checks.outputs import COMMON_TRAITS
from ontoextract.crawl.agents import LINK_TRAITS
from ontoextract.extraction.fact_templates import COMMON_FACETS
from ontoextract.rdf.namespaces import EX, FACET, OWL, RDF, RDFS, local_name
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.registry import COMPLETERS, SIGNATURES
from ontoextract.recognizers.signatures import Signature
from ontoextract.web.pages.ontology_reference import DCTERMS, definition_of, in_english

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "docs" / "vocabulary.md"
_OPENING = """# The extraction vocabulary

The terms in which a domain says how pages are read, and what becomes of its records.
The [tutorial](tutorial.md) and [domains](domains.md) show them at work.
`python scripts/write_vocabulary.py` writes this page from the Turtle and the code, so edit those instead."""
_FACETS = f"""## Facets

A facet is one of a datum's named values. `facet:` is `{FACET["x"].value.removesuffix("x")}`, and is open.
A datum has the facets below, those of its [function](#functions), the named groups of its `ex:pattern`,
and those that its extractor `ex:sets`.
`ex:facet facet:year` makes a facet the value. A field's `ex:states` and `ex:key` may name any facet.
`text`, `slug` and `label` exist only in those two, unless the function gives them."""
_TRAITS = """## Traits

A trait is a feature of a candidate, from 0 to 1, which `ex:trait "name"` tests. An absent trait is 0.
Any candidate may have those below. A datum also has those of its [function](#functions), and one for each
named group of its `ex:pattern` that took part in the match. A candidate's peers are those of its field and key."""
_FUNCTIONS = """## Functions

A data extractor calls a function with `ex:function "name"`, and passes each argument, which is a finder, as
`ex:argument [ ex:name "label" ; ex:finder my:cue ]`. An optional argument that is left out finds nothing."""
_HEADING_OR_TERM = re.compile(r"(?<=\n\n)# (?P<heading>.+)(?=\n\n)|^(?P<prefix>\w+):(?P<name>[\w-]+)\s", re.MULTILINE)


def vocabulary() -> str:
    files = [*sorted((ROOT / "ontologies" / "core").glob("*.ttl")), ROOT / "shapes" / "record.ttl"]
    files.sort(key=lambda path: path.name != "extraction.ttl")
    first, *others = ("\n".join(_chapter(path)) for path in files)
    body = "\n".join([first, *_facets_and_traits(), *_functions(), *filter(None, others)])
    titles = re.findall(r"(?m)^## (.+)", body)
    contents = (f"- [{title}](#{re.sub(r'[^a-z0-9 -]', '', title.lower()).replace(' ', '-')})" for title in titles)
    return "\n".join([_OPENING, "", *contents, body]) + "\n"


def _facets_and_traits() -> Iterator[str]:
    yield from ("", _FACETS, "", "| facet | meaning |", "|---|---|")
    yield from (f"| `facet:{name}` | {meaning} |" for name, meaning in COMMON_FACETS.items())
    yield from ("", _TRAITS, "", "| trait | of | meaning |", "|---|---|---|")
    for owner, traits in {**COMMON_TRAITS, "a link, in an `ex:Interest`": LINK_TRAITS}.items():
        yield from _rows(traits, owner)


def _functions() -> Iterator[str]:
    yield from ("", _FUNCTIONS, "", "| function | finds |", "|---|---|")
    signatures = sorted(SIGNATURES.items())
    yield from (f"| [`{name}`](#{name.lower()}) | {signature.summary} |" for name, signature in signatures)
    for name, signature in signatures:
        yield from ("", f"### `{name}`", "", signature.summary)
        if name in COMPLETERS:
            yield "An information extractor calls it, to complete its `ex:context`."
        yield from _function(signature)
    yield from ("", "### Aliases", "", "These names work too.", "", "| in | alias | stands for |", "|---|---|---|")
    for name, signature in signatures:
        for kind, aliases in (("argument", signature.argument_aliases), ("trait", signature.trait_aliases)):
            yield from (f"| `{name}` | `{alias}` | the {kind} `{kept}` |" for alias, kept in aliases.items())


def _function(signature: Signature) -> Iterator[str]:
    if signature.passes_on:
        yield f"Its data keep the facets and traits that they have in `{signature.passes_on}`."
    rows = [
        *_rows(signature.required, "required argument"),
        *_rows(signature.optional, "optional argument"),
        *_rows({f"facet:{name}": meaning for name, meaning in signature.facets.items()}, "facet"),
        *_rows(signature.traits, "trait"),
    ]
    if rows:
        yield from ("", "| name | is | meaning |", "|---|---|---|", *rows)


def _rows(meanings: Mapping[str, str], kind: str) -> Iterator[str]:
    return (f"| `{name}` | {kind} | {meaning} |" for name, meaning in meanings.items())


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
    if function := triples.text(term, EX.function):
        return f"call of [`{function}`](#{function.lower()})"
    if sources := triples.objects(term, EX.anyOf):
        return "choice from " + ", ".join(f"`{triples.short(source)}`" for source in sources)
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
