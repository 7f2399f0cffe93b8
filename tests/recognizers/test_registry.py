"""Each built-in function reads only the arguments, and gives only the facets and traits, that it declares."""

import ast
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
from support.extracting import document
from support.toy_domain import toy

from ontoextract import recognizers
from ontoextract.authoring.checks.outputs import COMMON_TRAITS
from ontoextract.domain.domain import load_domain
from ontoextract.domain.extractors.declarations import Call, CallArguments, Completed
from ontoextract.domain.folders import LIBRARY, shipped_domains
from ontoextract.errors import KnowledgeError
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.page.page_reader import read_page
from ontoextract.rdf.namespaces import EX
from ontoextract.rdf.turtle import Triples
from ontoextract.recognizers.registry import COMPLETERS, RECOGNIZERS, SIGNATURES

ROOT = Path(__file__).parents[2]
NESTED_CAPTION = "<h2>Program Committee</h2><h3>Europe</h3><ul><li>Ada Reed, University of Vellum<li>Bo Wren</ul>"
NEXT_CAPTION = "<p><b>Program Committee</b><p>Ada Reed, Vellum Ltd<p><b>Europe</b><p>Bo Wren, University of Vellum"
PAGES = [*(path.read_text() for path in sorted(ROOT.glob("examples/pages/*.html"))), NESTED_CAPTION, NEXT_CAPTION]
EXAMPLES_PER_PAGE = 20
SOURCES = sorted(Path(recognizers.__file__).parent.rglob("*.py"))


class Watched(dict):
    """Arguments that note each name that is asked for, whether it is given or not."""

    def __init__(self, arguments):
        super().__init__(arguments)
        self.asked = set()

    def __contains__(self, name):
        self.asked.add(name)
        return super().__contains__(name)

    def __getitem__(self, name):
        self.asked.add(name)
        return super().__getitem__(name)

    def get(self, name, default=None):
        self.asked.add(name)
        return super().get(name, default)


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    """A domain that names every ready-made data extractor."""
    finders = ", ".join(map(str, Triples([LIBRARY]).instances(EX.DataExtractor)))
    return toy(tmp_path_factory.mktemp("library"), f":all a ex:DataExtractor ; ex:anyOf {finders} .")


@pytest.fixture(params=[*shipped_domains(), "library"])
def domain(request, library):
    return library if request.param == "library" else load_domain(request.param)


def calls_of(domain):
    """Return each call with the context that it completes, or None."""
    rules = domain.extraction
    relations = [one.relation for wrapper in rules.wrappers for field in wrapper.fields for one in field.extractors]
    return [
        *((one.means, None) for one in rules.data_extractors.values() if isinstance(one.means, Call)),
        *((relation.call, relation.context) for relation in relations if isinstance(relation, Completed)),
    ]


def run(function, arguments, context, workspace):
    if context is None:
        return list(RECOGNIZERS[function](workspace, arguments))
    return [datum for cue in workspace.find(context) for datum in COMPLETERS[function](workspace, arguments, cue)]


def workspaces(domain):
    """Yield the sample pages, and then pages made of the domain's examples, which have the rarer cases."""
    texts = [domain.triples.text(node, EX.text) for node in domain.triples.subjects(EX.text)]
    texts = [text if text.startswith("<") else f"<pre>{text}</pre>" for text in texts]
    joined = ["".join(texts[at : at + EXAMPLES_PER_PAGE]) for at in range(0, len(texts), EXAMPLES_PER_PAGE)]
    return (PageWorkspace(read_page(document(html)), domain) for html in (*PAGES, *joined))


def test_every_function_has_a_signature_with_a_line_for_each_name():
    assert set(SIGNATURES) == {*RECOGNIZERS, *COMPLETERS}
    tables = [*COMMON_TRAITS.values()]
    for name, signature in SIGNATURES.items():
        tables += [{name: signature.summary}, signature.arguments, signature.facets, signature.traits]
        assert set(signature.argument_aliases.values()) <= set(signature.arguments)
        assert set(signature.trait_aliases.values()) <= set(signature.traits)
    assert [name for table in tables for name, line in table.items() if not line.endswith(".") or "\n" in line] == []


def test_the_domains_that_are_tested_here_call_every_function(library):
    domains = [library, *map(load_domain, shipped_domains())]
    assert {call.function for domain in domains for call, _ in calls_of(domain)} == set(SIGNATURES)


def test_functions_read_and_give_only_what_they_declare(domain):
    undeclared, count = defaultdict(set), 0
    for workspace in workspaces(domain):
        for call, context in calls_of(domain):
            signature, arguments = SIGNATURES[call.function], Watched(call.arguments)
            facets, traits = {"value", *signature.facets}, {*signature.traits, *signature.trait_aliases}
            for datum in workspace.find(call.arguments[signature.passes_on]) if signature.passes_on else ():
                facets.update(datum.facets)
                traits.update(datum.traits)
            for datum in run(call.function, arguments, context, workspace):
                count += 1
                for one in (datum, *datum.parts):
                    undeclared[call.function, "facet"] |= set() if signature.has_open_facets else {*one.facets} - facets
                    undeclared[call.function, "trait"] |= {*one.traits} - traits
            undeclared[call.function, "argument"] |= arguments.asked - {
                *signature.arguments,
                *signature.argument_aliases,
            }
    assert count or not calls_of(domain)
    assert {key: names for key, names in undeclared.items() if names} == {}


def test_a_function_needs_its_required_arguments_and_no_others(domain):
    workspace = next(workspaces(domain))

    def only(call, names):
        arguments = CallArguments(KnowledgeError)
        arguments.update({name: call.arguments[name] for name in names})
        return arguments

    for call, context in calls_of(domain):
        required = set(SIGNATURES[call.function].required)
        run(call.function, only(call, required), context, workspace)
        for missing in required:
            with suppress(KnowledgeError):
                data = run(call.function, only(call, required - {missing}), context, workspace)
                assert not data, f"{call.function} works without {missing}"


def test_no_branch_reads_an_argument_that_is_declared_nowhere():
    """This reads the source, for the branches that no sample page takes."""
    read = set()
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(
                    ast.Attribute(attr="within" | "at_start" | "covers" | "terms" | "mentions"), [first, *_]
                ) | ast.Subscript(ast.Name("arguments"), first) if isinstance(first, ast.Constant):
                    read.add(first.value)
    assert {"head", "employerLink"} <= read
    assert read - {name for signature in SIGNATURES.values() for name in signature.arguments} == set()


def test_no_branch_gives_a_facet_or_trait_that_is_declared_nowhere():
    tables = []
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Call(ast.Name("Datum"), arguments):
                    tables += arguments
                case ast.Assign([ast.Subscript(ast.Name("facets" | "traits"), key)]):
                    tables.append(ast.Dict([key], [key]))
                case ast.Assign([ast.Name("facets" | "traits")]) | ast.AnnAssign(ast.Name("facets" | "traits")):
                    tables += filter(None, [node.value])
    keys = [key for table in tables for node in ast.walk(table) if isinstance(node, ast.Dict) for key in node.keys]
    given = {key.value for key in keys if isinstance(key, ast.Constant)}
    assert {"timeInferred", "newestFirst"} <= given
    assert given - {name for one in SIGNATURES.values() for name in (*one.facets, *one.traits)} == {"value"}


def test_an_alias_gives_what_the_declared_name_gives():
    compared = set()
    for domain in map(load_domain, ("science", "seminars")):
        workspace = next(workspaces(domain))
        for call, context in calls_of(domain):
            signature = SIGNATURES[call.function]
            data = run(call.function, call.arguments, context, workspace)
            for alias, name in signature.argument_aliases.items():
                renamed = {alias if key == name else key: finder for key, finder in call.arguments.items()}
                assert run(call.function, renamed, context, workspace) == data
                compared |= {alias} if data and alias in renamed else set()
            for alias, name in signature.trait_aliases.items():
                assert [datum.traits.get(alias) for datum in data] == [datum.traits.get(name) for datum in data]
                compared |= {alias} if any(datum.traits.get(alias) for datum in data) else set()
    assert compared >= {"except", "link", "startsLine"}
