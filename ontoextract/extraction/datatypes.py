"""Convert a datum's value to the datatype of its field."""

import re

from pyoxigraph import Literal, NamedNode

from ontoextract.rdf.namespaces import RDF, XSD
from ontoextract.rdf.ordering import FRACTIONAL_TYPES, INTEGER_TYPES, as_number
from ontoextract.recognizers.scene import Datum

_FORMS = {
    XSD.date: re.compile(r"\d{4}-\d\d-\d\d"),
    XSD.dateTime: re.compile(r"\d{4}-\d\d-\d\dT.+"),
    XSD.time: re.compile(r"\d\d:\d\d:\d\d.*"),
    XSD.gYear: re.compile(r"\d{4}"),
    XSD.duration: re.compile(r"-?P[\dT][\dYMDTHS.]+"),
    XSD.boolean: re.compile("true|false"),
}
_WITHOUT_SECONDS = re.compile(r"\d\d:\d\d")


def converted(datum: Datum, datatype: NamedNode, language: str) -> Datum | None:
    """Return the datum with its value in the datatype, or None if that cannot hold it, as xsd:integer cannot 2.5."""
    if "value" not in datum.facets:
        return datum
    text = " ".join(datum.text.split())
    if datatype == RDF.langString:
        return datum.with_facets(value=Literal(text, language=language))
    if datatype in INTEGER_TYPES or datatype in FRACTIONAL_TYPES:
        number = as_number(text)
        if number is None or (datatype in INTEGER_TYPES and number != int(number)):
            return None
        text = f"{number.normalize():f}"
    elif datatype == XSD.time and _WITHOUT_SECONDS.fullmatch(text):
        text += ":00"
    elif datatype == XSD.string and getattr(datum.facets["value"], "datatype", None) == XSD.time:
        text = text.removesuffix(":00")
    if datatype in _FORMS and not _FORMS[datatype].fullmatch(text):
        return None
    return datum.with_facets(value=Literal(text, datatype=datatype))
