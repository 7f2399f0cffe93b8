"""The reference page of a domain's ontology: as a page of a site, as one HTML file, or as Markdown."""

from collections.abc import Callable
from dataclasses import dataclass

from pyoxigraph import NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.domain.graph.schemes import Scheme
from ontoextract.rdf.namespaces import OWL, SKOS
from ontoextract.sparql.query_lookup import stored_queries
from ontoextract.web.pages.class_diagram import lay_out_classes
from ontoextract.web.pages.ontology_reference import DCTERMS, OntologyReference, in_english
from ontoextract.web.pages.rendering import ASSETS_FOLDER, TemplateContext, template_environment

_STYLESHEETS = ("style.css", "ontology.css")


@dataclass(frozen=True)
class ConceptNode:
    """A SKOS concept in the tree of its scheme."""

    iri: NamedNode
    label: str
    is_repeat: bool
    """Whether it was already listed, with its narrower concepts, under another broader concept."""
    narrower: "list[ConceptNode]"


def render_ontology_html(reference: OntologyReference) -> str:
    """Return the reference as an HTML page that needs no other file."""
    style = "".join((ASSETS_FOLDER / name).read_text(encoding="utf-8") for name in _STYLESHEETS)
    template = template_environment(__package__).get_template("ontology.html")
    return template.render(ontology_context(reference), layout="standalone.html", style=style) + "\n"


def render_ontology_markdown(reference: OntologyReference) -> str:
    template = template_environment(__package__).get_template("ontology.md")
    return template.render(ontology_context(reference)).rstrip() + "\n"


def ontology_context(reference: OntologyReference, link_to: Callable[[str], str | None] = str) -> TemplateContext:
    """Return the variables of `ontology.html` and `ontology.md`. `link_to` gives the link for a term from elsewhere."""
    domain = reference.domain
    triples = domain.triples

    def term_url(term: NamedNode) -> str | None:
        if anchor := reference.anchors.get(term):
            return f"#{anchor}"
        return link_to(term.value) if has_web_scheme(term.value) else None

    def scheme_title(scheme: Scheme) -> str:
        return in_english(triples.objects(scheme.iri, DCTERMS.title)) or triples.short(scheme.iri)

    header = {
        "IRI": reference.iri.value if reference.iri else "",
        "Version": reference.header(OWL.versionIRI) or reference.header(OWL.versionInfo),
        "Creator": reference.header(DCTERMS.creator),
        "Licence": reference.header(DCTERMS.license),
    }
    return {
        "reference": reference,
        "header": {name: value for name, value in header.items() if value},
        "prefixed_name": domain.ontology.short,
        "term_url": term_url,
        "diagram": lay_out_classes(reference),
        "queries": stored_queries([domain]),
        "schemes": [(scheme_title(scheme), _concept_tree(scheme, reference)) for scheme in domain.schemes],
    }


def _concept_tree(scheme: Scheme, reference: OntologyReference) -> list[ConceptNode]:
    """Return the top concepts of a scheme, each with the concepts below it."""
    triples = reference.domain.triples
    narrower_of: dict[NamedNode | None, list[NamedNode]] = {}
    for concept, parents in scheme.broader.items():
        for parent in parents or (None,):
            narrower_of.setdefault(parent, []).append(concept)
    listed = set()

    def build_node(concept: NamedNode) -> ConceptNode:
        is_repeat = concept in listed
        listed.add(concept)
        narrower = [] if is_repeat else [build_node(child) for child in narrower_of.get(concept, ())]
        return ConceptNode(concept, in_english(triples.objects(concept, SKOS.prefLabel)), is_repeat, narrower)

    return [build_node(concept) for concept in narrower_of.get(None, ())]
