"""The day on which a mail was sent, as an anchor for its dates."""

from collections.abc import Iterator

from pyoxigraph import Literal

from ontoextract.rdf.namespaces import XSD
from ontoextract.recognizers.scene import Arguments, Datum, Scene


def find_day_sent(scene: Scene, _: Arguments) -> Iterator[Datum]:
    if scene.page.written:
        yield Datum(0, 0, {"value": Literal(scene.page.written.isoformat(), datatype=XSD.date)})
