"""Links to the web."""

from collections.abc import Iterator
from urllib.parse import quote

from pyoxigraph import NamedNode

from ontoextract.common.safe_text import has_web_scheme
from ontoextract.common.text import Span
from ontoextract.page.model import Role
from ontoextract.recognizers.scene import Arguments, Datum, Scene

_LEFT_AS_WRITTEN = "/:?#@!$&'()*+,;=%~"


def find_links(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """Each `http(s)` link, with the facet `text`, and the trait `spelledOut` where its text is the address."""
    page = scene.page
    targets: list[tuple[Span, str]] = [(link, link.target) for link in page.links]
    targets += [(block, page[block]) for block in page.blocks if block.role == Role.MARKUP and " " not in page[block]]
    for span, target in targets:
        if not has_web_scheme(target):
            continue
        try:
            iri = NamedNode(quote(target, safe=_LEFT_AS_WRITTEN))
        except ValueError:
            continue
        is_spelled_out = "." in page[span] and page[span].rstrip("/") in target
        yield Datum(span.start, span.end, {"value": iri, "text": page[span]}, {"spelledOut": is_spelled_out})
