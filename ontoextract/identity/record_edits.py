"""A correction, from values under the keys of the JSON record to claims that outrank every page's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from pyoxigraph import Literal, NamedNode, QueryTriples

from ontoextract.claims.masking import mask_value
from ontoextract.domain.domain import Domain
from ontoextract.domain.graph.views import ViewField
from ontoextract.errors import OntoextractError
from ontoextract.identity.comparison import normal
from ontoextract.identity.merge import Merged
from ontoextract.identity.node_keys import key_of
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, REC, XSD, local_name

Tree = dict[NamedNode, list["Value | Tree"]]
"""A node and its parts, which can be changed."""
Given = tuple[str, str | None]
"""A key of the record, such as `price` or `seller.name`, and its value as typed."""
_PART = NamedNode("urn:part")
_Path = tuple[NamedNode, ...]
_Setting = tuple[_Path, str | None]


class CorrectionError(OntoextractError):
    """A correction cannot be made as it was given."""


@dataclass(frozen=True)
class Edit:
    sets: Tree
    removes: Tree


class Editor:
    def __init__(self, entity: NamedNode, merged: Merged, domain: Domain) -> None:
        self._domain, self._merged = domain, merged
        self._classes = merged.facts.classes(entity)
        self._record = self._tree(entity)

    def setting(self, given: Sequence[Given]) -> Edit:
        sets: Tree = defaultdict(list)
        for property_, part, settings in self._targets(given):
            if property_ == RDF.type:
                sets[property_] = [*self._class_named(settings[0][1] or "")]
            elif not settings[0][0]:
                sets[property_].append(self._term(self._classes, property_, settings[0][1] or ""))
            else:
                fresh = self._changed(self._new_part(self._classes, property_), settings)
                alike = (old for old in self._parts(property_) if self._key(old) == self._key(fresh))
                sets[property_].append(self._changed(part or next(alike, fresh), settings))
        return Edit(dict(sets), {})

    def removing(self, given: Sequence[Given]) -> Edit:
        sets: Tree = defaultdict(list)
        removes: Tree = defaultdict(list)
        for property_, part, settings in self._targets(given, makes_parts=False):
            found = [part] if part else [old for old in self._record.get(property_, ()) if self._has(old, settings)]
            if property_ == RDF.type or not found or (part and not self._has(part, settings)):
                raise CorrectionError("there is no such value to remove: `ontoextract export --format jsonl` shows all")
            rest = self._changed(part, [(path, None) for path, _ in settings]) if part else {}
            needed = self._domain.identity.for_classes(_classes(rest)).main_value
            if rest.keys() - {RDF.type} and (not needed or needed in rest):
                sets[property_].append(rest)
            else:
                removes[property_] += found
        return Edit(dict(sets), dict(removes))

    def claims(self, record: NamedNode, tree: Tree, evidence: Evidence | None) -> Facts:
        """The record keeps its classes, without evidence, unless they are what is corrected."""
        frame = [] if RDF.type in tree else [Fact(record, RDF.type, class_) for class_ in self._classes]
        return Facts([*frame, *_flatten(record, tree, evidence, is_record=True)])

    def _targets(
        self, given: Sequence[Given], makes_parts: bool = True
    ) -> Iterator[tuple[NamedNode, Tree | None, list[_Setting]]]:
        """The keys, gathered by the value or the part that they change; with that part, where the key tells it."""
        settings: dict[tuple[NamedNode, object], list[_Setting]] = defaultdict(list)
        parts: dict[tuple[NamedNode, object], Tree | None] = {}
        for place, (key, text) in enumerate(given):
            (first, *rest), is_item = self._path(key)
            target: tuple[NamedNode, object] = (first, place if is_item or not rest else None)
            if first in self._domain.shortcuts:
                shortcut = self._domain.shortcuts[first]
                if not shortcut.among or not shortcut.case_is or not isinstance(shortcut.case, NamedNode):
                    raise CorrectionError(f"'{key}' is derived: correct the value that it is taken from")
                target, rest = (shortcut.among, shortcut.case), [shortcut.copies]
                picked = self._merged.picks.get(first)
                if not picked and not makes_parts:
                    raise CorrectionError(f"there is no '{key}' to remove")
                new = self._new_part(self._classes, shortcut.among)
                new[shortcut.case_is] = [shortcut.case]
                parts[target] = self._tree(picked) if picked else new
            elif rest and self._domain.identity.is_single_valued(self._classes, first):
                parts[target] = next(iter(self._parts(first)), None)
            settings[target].append((tuple(rest), text))
        return ((target[0], parts.get(target), found) for target, found in settings.items())

    def _path(self, key: str) -> tuple[_Path, bool]:
        """The properties that a key stands for, and whether each value given for it is an item of its own."""
        known: dict[str, tuple[_Path, bool]] = {"type": ((RDF.type,), False)}
        for field in self._domain.views.fields(self._classes):
            known |= {f"{field.key}.{inner.key}": (field.path + inner.path, False) for inner in field.fields}
            known[field.key] = (field.path + _first_inner(field), field.many)
        if key not in known:
            close = get_close_matches(key, known, n=1)
            hint = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(known)}"
            raise CorrectionError(f"a record has no key '{key}': {hint}")
        return known[key]

    def _changed(self, part: Tree, settings: list[_Setting]) -> Tree:
        changed = dict(part)
        touched = list(dict.fromkeys(path[0] for path, _ in settings))
        for property_ in touched:
            own = [(path[1:], text) for path, text in settings if path[0] == property_]
            if own[0][0]:
                inner = next((old for old in part.get(property_, ()) if isinstance(old, dict)), None)
                inner = self._changed(inner or self._new_part(_classes(part), property_), own)
                changed[property_] = [inner] if inner.keys() - {RDF.type} else []
            else:
                changed[property_] = [
                    self._term(_classes(part), property_, text) for _, text in own if text is not None
                ]
        self._refresh(changed, {name for name in touched if changed[name] != part.get(name)}, set(touched))
        return {name: values for name, values in changed.items() if values}

    def _refresh(self, part: Tree, changed: set[NamedNode], given: set[NamedNode]) -> None:
        """Drop what the changes have made stale, or compute it anew."""
        declarations = self._domain.shapes.triples
        for stale in (term for term in declarations.subjects(REC.follows) if isinstance(term, NamedNode)):
            followed, query = declarations.objects(stale, REC.follows), declarations.text(stale, REC.computedBy)
            if query and stale in given:
                names = ", ".join(local_name(term.value) for term in followed)
                raise CorrectionError(f"'{local_name(stale)}' follows from {names}: correct those")
            if changed.intersection(followed) and stale not in given:
                part[stale] = []
                made = query and Facts(_flatten(_PART, part, None)).store.query(query, prefixes=self._domain.prefixes)
                for triple in made if isinstance(made, QueryTriples) else ():
                    part[triple.predicate] = [triple.object] if isinstance(triple.object, Literal | NamedNode) else []

    def _has(self, old: Value | Tree, settings: list[_Setting]) -> bool:
        def holds(path: _Path, text: str | None) -> bool:
            values = _values(old, path)
            plain = [normal(Literal(self._domain.ontology.plain(value))) for value in values]
            return bool(values) and (text is None or normal(Literal(text)) in plain)

        return all(holds(path, text) for path, text in settings)

    def _term(self, classes: Sequence[Value], property_: NamedNode, text: str) -> Value:
        """The value that the shapes expect here."""
        ontology, expected = self._domain.ontology, self._domain.shapes.expected(classes, property_)
        if choices := {ontology.plain(it): it for it in expected.choices or ontology.individuals(property_)}:
            if text.casefold() not in choices:
                raise CorrectionError(f"'{text}' is no {ontology.label(property_)}: give one of {', '.join(choices)}")
            return choices[text.casefold()]
        if not expected.is_iri:
            is_short_time = expected.datatype == XSD.time and text.count(":") == 1
            return mask_value(Literal(text + ":00" * is_short_time, datatype=expected.datatype))
        try:
            return mask_value(NamedNode(text))
        except ValueError:
            raise CorrectionError(f"'{text}' is no address: give it whole, with https://") from None

    def _class_named(self, name: str) -> list[NamedNode]:
        ontology, root = self._domain.ontology, self._domain.identity.for_classes(tuple(self._classes)).class_
        family = {local_name(class_): class_ for class_ in ontology.family(root)}
        if name not in family:
            raise CorrectionError(f"'{name}' is no type: give one of {', '.join(family)}")
        return [family[name], *ontology.superclasses(family[name])]

    def _new_part(self, classes: Sequence[Value], property_: NamedNode) -> Tree:
        class_ = self._domain.shapes.expected(classes, property_).class_ or self._domain.ontology.range(property_)
        if not class_:
            raise CorrectionError(f"the shapes give no class for a new {self._domain.ontology.label(property_)}")
        own: list[Value] = [class_, *self._domain.ontology.superclasses(class_)]
        defaults = self._domain.identity.for_classes(tuple(own)).defaults
        named = {
            name: [it for it in values if isinstance(it, Literal | NamedNode)] for name, values in defaults.items()
        }
        return {RDF.type: [*own], **{name: [*values] for name, values in named.items()}}

    def _parts(self, property_: NamedNode) -> list[Tree]:
        return [part for part in self._record.get(property_, ()) if isinstance(part, dict)]

    def _key(self, part: Tree) -> str:
        return key_of(Facts(_flatten(_PART, part, None)), _PART, self._domain)

    def _tree(self, node: Value, above: tuple[Value, ...] = ()) -> Tree:
        facts, path = self._merged.facts, (*above, node)
        return {
            name: [self._tree(it, path) if facts.describes(it) and it not in path else it for _, _, it, _ in found]
            for name, found in facts.about(node).items()
        }


def _first_inner(field: ViewField) -> _Path:
    """An object's key alone stands for its first field."""
    return field.fields[0].path if field.fields else ()


def _classes(tree: Tree) -> tuple[Value, ...]:
    return tuple(_values(tree, (RDF.type,)))


def _values(start: Value | Tree, path: _Path) -> list[Value]:
    if not isinstance(start, dict):
        return [] if path else [start]
    return [value for inner in start.get(path[0], ()) for value in _values(inner, path[1:])] if path else []


def _flatten(node: NamedNode, tree: Tree, evidence: Evidence | None, is_record: bool = False) -> Iterator[Fact]:
    for property_, values in tree.items():
        for number, value in enumerate(values, start=1):
            if isinstance(value, dict):
                part = NamedNode(f"{node.value}/{local_name(property_)}{number}")
                yield Fact(node, property_, part)
                yield from _flatten(part, value, evidence)
            else:
                yield Fact(node, property_, value, evidence if is_record or property_ != RDF.type else None)
