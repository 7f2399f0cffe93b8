"""The shipped ontologies, each with the files that make it up."""

from ontoextract.domain.folders import CORE, OUR_ADDRESS, SHIPPED, shipped_domains
from ontoextract.rdf.namespaces import OWL, RDF, RDFS, XSD

FILES = {name: [SHIPPED / "ontologies" / name / f"{name}.ttl"] for name in shipped_domains()} | {
    "web": [CORE / "web.ttl"],
    "extraction": [path for path in sorted(CORE.glob("*.ttl")) if path.stem != "web"],
    "record": [SHIPPED / "shapes" / "record.ttl"],
}
SCHEMES = {"science": [SHIPPED / "ontologies" / "science" / name for name in ("areas.ttl", "roles.ttl")]}
KINDS = (OWL.Class, OWL.ObjectProperty, OWL.DatatypeProperty, OWL.AnnotationProperty)


def is_built_in(term):
    return any(term in namespace for namespace in (OWL, RDF, RDFS, XSD))


def is_term_of(name, term):
    return term.value.startswith(f"{OUR_ADDRESS}{name}#")
