"""`DECLARED_OUTPUTS`, against which `domain check` checks traits and facets, lists all that the functions give."""

from pathlib import Path

import pytest
from support.extracting import document

from ontoextract.domain.domain import load_domain
from ontoextract.domain.extractors.declarations import Call
from ontoextract.domain.folders import shipped_domains
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.page.page_reader import read_page
from ontoextract.recognizers.registry import COMPLETERS, DECLARED_OUTPUTS, RECOGNIZERS

EXAMPLES = sorted((Path(__file__).parents[2] / "examples/pages").glob("*.html"))
NESTED_CAPTION = "<h2>Program Committee</h2><h3>Europe</h3><ul><li>Ada Reed, University of Vellum<li>Bo Wren</ul>"
PAGES = [*(path.read_text() for path in EXAMPLES), NESTED_CAPTION]


def test_every_function_is_listed():
    assert {*DECLARED_OUTPUTS, "hintedName"} == {*RECOGNIZERS, *COMPLETERS}


@pytest.mark.parametrize("name", shipped_domains())
def test_functions_give_only_what_is_listed(name):
    domain, given = load_domain(name), set()
    calls = [
        extractor.means for extractor in domain.extraction.data_extractors.values() if isinstance(extractor.means, Call)
    ]
    for html in PAGES:
        workspace = PageWorkspace(read_page(document(html)), domain)
        for call in calls:
            for datum in RECOGNIZERS[call.function](workspace, call.arguments):
                given |= {(call.function, key) for key in (*datum.facets, *datum.traits)}
    listed = {
        (function, key)
        for function, outputs in DECLARED_OUTPUTS.items()
        for key in ("value", "text", *outputs.facets, *outputs.traits)
    }
    assert given or not calls
    assert given - listed == set()
