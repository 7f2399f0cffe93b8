"""The name under which another agent passed the page on, where the page has it too."""

import re
from collections.abc import Iterator

from ontoextract.common.text import words
from ontoextract.recognizers.scene import Arguments, Datum, Scene


def find_hinted_name(scene: Scene, _: Arguments) -> Iterator[Datum]:
    """The other hints are its facets."""
    page = scene.page
    hints = dict(page.hints)
    if name := words(hints.get("name", "")):
        for found in re.finditer(r"\b" + r"[^\w\n]{1,3}".join(name) + r"\b", page.folded):
            yield Datum(found.start(), found.end(), {**hints, "value": page.text[found.start() : found.end()]})
