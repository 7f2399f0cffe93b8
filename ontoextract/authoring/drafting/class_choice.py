"""Choose the class that a draft reads, and list its properties."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from difflib import get_close_matches

from pyoxigraph import NamedNode

from ontoextract.authoring.field_plans.properties import Property, read_property
from ontoextract.authoring.field_plans.schema import Schema
from ontoextract.common.text import letters
from ontoextract.domain.graph.views import RESERVED_KEYS
from ontoextract.errors import UsageError
from ontoextract.rdf.namespaces import OWL, local_name
from ontoextract.rdf.turtle import Term

_MAX_LISTED = 8

_Paths = dict[tuple[NamedNode, ...], list[Term]]


def choose_class(schema: Schema, name: str | None, keys: Collection[str]) -> NamedNode:
    """Return the class of this name, or else the only one that fits. `keys` are those that the examples label."""
    classes = [class_ for class_ in schema.classes() if class_ != OWL.Thing]
    if name is not None:
        return _named_class(schema, classes, name)
    classes = [class_ for class_ in classes if schema.node_shapes(class_)] or classes
    paths = {class_: found for class_ in classes if (found := _paths(schema, class_, ()))}
    if not paths and len(classes) == 1:
        return classes[0]
    labelled = {class_: len({local_name(path[-1]) for path in own} & set(keys)) for class_, own in paths.items()}
    fitting = [class_ for class_ in paths if labelled[class_] == max(labelled.values())]
    # What another class's property leads to is a part of that, and a subclass with no more properties adds nothing.
    parts = {
        part
        for class_ in fitting
        for path, shapes in paths[class_].items()
        for part in schema.ranges(class_, path[-1], shapes)
        if part not in schema.ancestors(class_)
    }
    fitting = [class_ for class_ in fitting if parts.isdisjoint(schema.ancestors(class_))] or fitting
    fitting = [
        one for one in fitting if not any(paths.get(up) == paths[one] for up in _parents(schema, one))
    ] or fitting
    fitting = [one for one in fitting if not any(one in _parents(schema, other) for other in fitting)] or fitting
    if not fitting:
        raise UsageError(
            "the files have no class with properties: give one an rdfs:domain, or a shape's sh:targetClass"
        )
    if len(fitting) > 1:
        raise UsageError(f"several classes could be read: give --class with one of {_listed(fitting)}")
    return fitting[0]


def _parents(schema: Schema, class_: NamedNode) -> list[NamedNode]:
    return [parent for parent in schema.ancestors(class_)[1:] if isinstance(parent, NamedNode)]


def _named_class(schema: Schema, classes: list[NamedNode], name: str) -> NamedNode:
    prefix, _, rest = name.partition(":")
    iri = schema.triples.prefixes[prefix] + rest if rest and prefix in schema.triples.prefixes else name.strip("<>")
    last = local_name(iri).rpartition(":")[2]
    found = (
        [class_ for class_ in classes if class_.value == iri]
        or [class_ for class_ in classes if local_name(class_) == last]
        or [one for one in classes if letters(last) in (letters(label.value) for label in schema.labels(one))]
    )
    if len(found) > 1:
        raise UsageError(f"several classes are called {name}: give one of {', '.join(one.value for one in found)}")
    if not found:
        near = get_close_matches(last, list(map(local_name, classes)), 1)
        hint = f"did you mean {near[0]}?" if near else f"they have {_listed(classes) or 'none'}"
        raise UsageError(f"the files have no class {name}: {hint}")
    return found[0]


def _listed(classes: Iterable[NamedNode]) -> str:
    names = sorted(map(local_name, classes))
    return ", ".join(names[:_MAX_LISTED]) + (f" and {len(names) - _MAX_LISTED} more" if names[_MAX_LISTED:] else "")


def _paths(schema: Schema, class_: NamedNode, keys: Collection[str]) -> _Paths:
    """Return the paths to a class's values, each with its shapes.

    `domainIncludes` only suggests properties, and dozens of them, so shapes or examples pick among those.
    """
    paths = dict(schema.paths(schema.node_shapes(class_)))
    suggested = schema.suggested_properties(class_)
    picked = [one for one in (*suggested, *(schema.free_properties() if keys else ())) if local_name(one) in keys]
    firsts = {path[0] for path in paths}
    for property_ in (*schema.own_properties(class_), *(picked if paths or picked else suggested)):
        if property_ not in firsts:
            paths.setdefault((property_,), [])
    return paths


def properties_of(schema: Schema, class_: NamedNode, keys: Collection[str]) -> list[Property]:
    """Return the class's properties, each under a key of its own."""
    paths = _paths(schema, class_, keys) or {(free,): [] for free in schema.free_properties()}
    if not paths:
        raise UsageError(f"{local_name(class_)} has no properties: give them an rdfs:domain, or list them in a shape")
    found = [read_property(schema, class_, path, shapes) for path, shapes in paths.items()]
    # Where an author limits most properties to one value, the others are meant to have many.
    limits_most = 2 * sum(about.many is False for about in found) > len(found)
    taken = set(RESERVED_KEYS)
    properties = []
    for about, path in zip(found, paths, strict=True):
        owner = local_name(path[-2] if path[1:] else class_)
        key = about.key
        while key in taken:
            key = owner[0].lower() + owner[1:] + key[0].upper() + key[1:]
        taken.add(key)
        properties.append(replace(about, key=key, many=True if about.many is None and limits_most else about.many))
    return properties
