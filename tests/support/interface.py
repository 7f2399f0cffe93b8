"""Lists the names that users' programs rely on: commands, the Python API, RDF terms, stored queries and traits."""

import dataclasses
import inspect
import re
from collections import defaultdict
from enum import Enum

import pyoxigraph
from typer.main import get_command

import ontoextract
from ontoextract.cli import app

CRAWLED_HOST = ("127.0.0.1", None, 28731)
"""Where the site stood that the frozen store crawled."""
DOMAINS = ("science", "researchers", "seminars", "cars")


def describe(root):
    return {
        "commands": commands(),
        "api": api(),
        "terms": terms(root),
        "queries": queries(root),
        "functions": functions(),
        "traits": traits(),
        "signals": signals(),
    }


def commands(command=None, path="ontoextract"):
    """Map each command to its options, with each option's choices, and to the number of its arguments."""
    command = command or get_command(app)
    names = [f"argument{n}" for n in range(sum(param.param_type_name == "argument" for param in command.params))]
    for param in command.params:
        if param.param_type_name == "option":
            names += [*param.opts, *param.secondary_opts]
            if isinstance(param.default, Enum):
                names += [f"{param.opts[0]}={choice.value}" for choice in type(param.default)]
            if param.envvar:
                names.append(f"${param.envvar}")
    found = {path: " ".join(names)}
    for name, subcommand in getattr(command, "commands", {}).items():
        found |= commands(subcommand, f"{path} {name}")
    return found


def api():
    """Map each public function and method to its parameters, and each class to its fields or bases."""
    found = {}
    for name in ontoextract.__all__:
        value = getattr(ontoextract, name)
        if inspect.isfunction(value):
            found[name] = _parameters(value)
        elif inspect.isclass(value) and issubclass(value, Exception):
            found[name] = [f"({base.__name__})" for base in value.__mro__]
        elif inspect.isclass(value):
            fields = dataclasses.fields(value) if dataclasses.is_dataclass(value) else ()
            found[name] = [field.name for field in fields if not field.name.startswith("_")]
            for method, function in inspect.getmembers(value, inspect.isfunction):
                if not method.startswith("_"):
                    found[f"{name}.{method}"] = _parameters(function)
    return {name: " ".join(words) for name, words in found.items()}


def _parameters(function):
    words = []
    for position, parameter in enumerate(inspect.signature(function).parameters.values()):
        place = {parameter.KEYWORD_ONLY: "", parameter.VAR_POSITIONAL: "*"}.get(parameter.kind, f"{position}:")
        words.append(place + parameter.name + ("" if parameter.default is parameter.empty else "?"))
    return words


def terms(root):
    """Map each of our namespaces to the names that the shipped Turtle defines in it."""
    names = defaultdict(set)
    for path in [*root.glob("ontologies/**/*.ttl"), *root.glob("shapes/**/*.ttl")]:
        for triple in pyoxigraph.parse(path=path, base_iri=path.as_uri()):
            if match := re.fullmatch(r"(https://w3id\.org/ontoextract/.*[#/])(.+)", triple.subject.value):
                names[match[1]].add(match[2])
    return {namespace: " ".join(sorted(names[namespace])) for namespace in sorted(names)}


def queries(root):
    return {name: " ".join(sorted(path.stem for path in root.glob(f"queries/{name}/*.rq"))) for name in DOMAINS}


def functions():
    """Map each function that Turtle may call to its facets and traits."""
    from ontoextract.recognizers.registry import SIGNATURES

    return {
        name: " ".join(
            [*sorted(f"facet:{facet}" for facet in given.facets), *sorted({*given.traits, *given.trait_aliases})]
        )
        for name, given in SIGNATURES.items()
        if not given.has_open_facets
    }


def traits():
    from ontoextract.extraction.choose import PEER_TRAITS
    from ontoextract.extraction.scoring.traits import LABEL_TRAITS, LAYOUT_TRAITS

    return {"any datum": " ".join(sorted({*LAYOUT_TRAITS, *LABEL_TRAITS, *PEER_TRAITS}))}


def signals():
    """Map each domain's cases, fields and extractors to the names by which learnt Turtle reweighs their signals."""
    from ontoextract.domain.domain import load_domain

    found = {}
    for name in DOMAINS:
        domain = load_domain(name)
        fields = [field for wrapper in domain.extraction.wrappers for field in wrapper.fields]
        owners = [*domain.extraction.cases, *fields, *(extractor for field in fields for extractor in field.extractors)]
        found[name] = {owner.iri.value: [signal.name for signal in owner.signals] for owner in owners if owner.signals}
    return found
