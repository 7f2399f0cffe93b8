"""The JSON-LD in a page's head: what the graph says of the resource in schema.org's terms, for search engines."""

from collections import defaultdict

from pyoxigraph import Literal, NamedNode

from ontoextract.claims.record_views import Json
from ontoextract.rdf.facts import Value
from ontoextract.rdf.namespaces import RDF, SCHEMA, XSD, local_name
from ontoextract.web.pages.site_data import SiteData

_ALWAYS_LISTS = ("keywords",)


def schema_org_markup(data: SiteData, node: NamedNode) -> Json:
    """Return a node's statements in schema.org's terms, with those of the nodes that they lead to nested in them."""
    writer = _MarkupWriter(data)
    described = writer.describe(node)
    coercions = {key: {"@type": type_} for key, type_ in writer.types.items() if type_ != XSD.string.value}
    # The context at schema.org's own address expands to http:, and the graph's terms have https:.
    return {"@context": {"@vocab": str(SCHEMA), **coercions}, **described}


class _MarkupWriter:
    def __init__(self, data: SiteData) -> None:
        self._data = data
        self._described: set[NamedNode] = set()
        self.types: dict[str, str] = {}
        """The datatype, or `@id`, that the context must give each key, so that its values can be plain strings."""

    def describe(self, node: NamedNode) -> Json:
        self._described.add(node)
        values: dict[str, list[object]] = defaultdict(list)
        for _, property_, value in sorted(self._data.statements_about(node), key=str):
            if property_ == RDF.type and value in SCHEMA:
                values["@type"].append(local_name(value.value))
            elif property_ in SCHEMA:
                values[local_name(property_)].append(self._value(local_name(property_), value))
        return {"@id": node.value} | {
            key: found if len(found) > 1 or key in _ALWAYS_LISTS else found[0] for key, found in values.items()
        }

    def _value(self, key: str, value: Value) -> object:
        if isinstance(value, Literal):
            if value.language:
                return {"@value": value.value, "@language": value.language}
            type_, expanded = value.datatype.value, {"@value": value.value, "@type": value.datatype.value}
        elif value not in self._described and self._data.statements_about(value):
            return self.describe(value)
        else:
            type_, expanded = "@id", {"@id": value.value}
        return value.value if self.types.setdefault(key, type_) == type_ else expanded
