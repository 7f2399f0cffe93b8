"""A domain's reference page: on a site, or as one file."""

from dataclasses import dataclass
from pathlib import Path

from pyoxigraph import NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.domain.graph.schemes import Scheme
from ontoextract.rdf.namespaces import OWL, SKOS
from ontoextract.sparql.stored import stored_queries
from ontoextract.web.ontology_reference import DCTERMS, Reference, in_english
from ontoextract.web.pages import class_diagram as diagram
from ontoextract.web.pages.rendering import environment

_STYLES = [Path(__file__).with_name("assets") / name for name in ("style.css", "ontology.css")]


@dataclass(frozen=True)
class Branch:
    iri: NamedNode
    label: str
    is_repeat: bool
    """It stands under another concept too, and is given in full there."""
    narrower: "list[Branch]"


def page_values(reference: Reference) -> dict[str, object]:
    triples = reference.domain.triples

    def address(term: NamedNode) -> str | None:
        anchor = reference.anchors.get(term)
        return f"#{anchor}" if anchor else term.value if has_web_scheme(term.value) else None

    header = {
        "IRI": reference.iri.value if reference.iri else "",
        "Version": reference.header(OWL.versionIRI) or reference.header(OWL.versionInfo),
        "Creator": reference.header(DCTERMS.creator),
        "Licence": reference.header(DCTERMS.license),
    }
    return {
        "reference": reference,
        "header": {name: value for name, value in header.items() if value},
        "short": reference.domain.ontology.short,
        "address": address,
        "diagram": diagram.class_diagram(reference),
        "sizes": diagram,
        "questions": stored_queries([reference.domain]),
        "schemes": [
            (in_english(triples.objects(it.iri, DCTERMS.title)) or triples.short(it.iri), _outline(it, reference))
            for it in reference.domain.schemes
        ],
    }


def as_html(reference: Reference) -> str:
    """It needs no other file."""
    style = "".join(path.read_text(encoding="utf-8") for path in _STYLES)
    page = environment(__package__).get_template("ontology.html")
    return page.render(frame="standalone.html", style=style, **page_values(reference)) + "\n"


def as_markdown(reference: Reference) -> str:
    return environment(__package__).get_template("ontology.md").render(page_values(reference)).rstrip() + "\n"


def _outline(scheme: Scheme, reference: Reference) -> list[Branch]:
    triples, shown = reference.domain.triples, set()
    below: dict[NamedNode | None, list[NamedNode]] = {}
    for concept, parents in scheme.broader.items():
        for parent in parents or (None,):
            below.setdefault(parent, []).append(concept)

    def branch(concept: NamedNode) -> Branch:
        is_repeat = concept in shown
        shown.add(concept)
        narrower = [] if is_repeat else [branch(it) for it in below.get(concept, ())]
        return Branch(concept, in_english(triples.objects(concept, SKOS.prefLabel)), is_repeat, narrower)

    return [branch(concept) for concept in below.get(None, ())]
