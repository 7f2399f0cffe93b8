"""Turn a correction, given as values under the keys of the JSON record, into claims that outrank every page's."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import NamedTuple

from pyoxigraph import Literal, NamedNode, QueryTriples

from ontoextract.claims.masking import mask_value
from ontoextract.claims.validation import Withheld, violation_in
from ontoextract.domain.domain import Domain
from ontoextract.errors import OntoextractError
from ontoextract.identity.comparison import normalise
from ontoextract.identity.merge import MergedEntity
from ontoextract.identity.node_keys import declared_key, node_key
from ontoextract.identity.zone_edits import zone_rules
from ontoextract.rdf.facts import Evidence, Fact, Facts, Value
from ontoextract.rdf.namespaces import RDF, REC, XSD, local_name

NodeTree = dict[NamedNode, list["Value | NodeTree"]]
"""An editable copy of a node: its values by property, with each part as a nested tree."""
Assignment = tuple[str, str | None]
"""A key of the record, such as `price` or `seller.name`, and its value as the user typed it, if any."""

_PropertyPath = tuple[NamedNode, ...]
_SCRATCH_NODE = NamedNode("urn:part")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")


class CorrectionError(OntoextractError):
    """A correction cannot be made as it was given."""

    violation: str | None = None
    """What validation objects to, if that is the cause."""

    @classmethod
    def from_violation(cls, withheld: Withheld) -> "CorrectionError":
        """Return the error for a correction because of which validation would withhold a value."""
        violation = violation_in(withheld.message).rstrip(".")
        error = cls(
            f"correction rejected, because the record would fail validation: {violation}. "
            "Nothing is changed. Set values that depend on each other in one command"
        )
        error.violation = violation
        return error

    @classmethod
    def from_unknown_key(cls, key: str, keys: Collection[str]) -> "CorrectionError":
        """Return the error for a key that is not among the record's."""
        close = get_close_matches(key, keys, n=1)
        hint = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(keys)}"
        return cls(f"a record has no key '{key}': {hint}")


class NothingToRemoveError(CorrectionError):
    """The record does not have the value that is to be removed."""


@dataclass(frozen=True)
class RecordEdit:
    """The values and parts that a correction sets on a record, and those that it removes."""

    sets: NodeTree
    removes: NodeTree


class _Change(NamedTuple):
    """A new value for the end of a path within a part. The path is empty for a plain value of the record."""

    path: _PropertyPath
    text: str | None


@dataclass
class _Target:
    """One value or part of the record, with the changes that are asked for in it."""

    key: str
    """The first key that names it."""
    property: NamedNode
    part: NodeTree | None = None
    """The part to change, where the key alone identifies it."""
    changes: list[_Change] = field(default_factory=list)


class RecordEditor:
    """A translator of assignments into edits of one merged entity."""

    def __init__(self, entity: NamedNode, merged: MergedEntity, domain: Domain) -> None:
        self._domain = domain
        self._merged = merged
        self._classes = merged.facts.classes(entity)
        self._record = self._to_tree(entity)
        self._zone_rules = list(zone_rules(domain))

    def set_values(self, assignments: Sequence[Assignment]) -> RecordEdit:
        """Return the edit that sets these values. In a list it adds an item, or changes the one with the same key."""
        sets: NodeTree = defaultdict(list)
        for target in self._with_keyless_resolved(self._targets(assignments, may_create=True)):
            path, text = target.changes[0]
            if target.property == RDF.type:
                sets[RDF.type] = [*self._parse_class(text or "")]
            elif not path:
                sets[target.property].append(self._parse_value(self._classes, target.property, text or ""))
            else:
                changes = [spread for change in target.changes for spread in self._spread(change)]
                new_part = self._apply(self._new_part(self._classes, target.property), changes)
                part = target.part or self._part_with_same_key(target.property, new_part) or new_part
                sets[target.property].append(self._apply(part, changes))
        return RecordEdit(dict(sets), {})

    def remove_values(self, assignments: Sequence[Assignment]) -> RecordEdit:
        """Return the edit that removes these values. A part goes too if it is left empty or loses its main value."""
        sets: NodeTree = defaultdict(list)
        removes: NodeTree = defaultdict(list)
        for target in self._targets(assignments, may_create=False):
            existing = [target.part] if target.part else self._record.get(target.property, [])
            matching = [value for value in existing if self._has_values(value, target.changes)]
            if target.property == RDF.type or not matching:
                raise NothingToRemoveError(
                    f"there is no such value to remove under '{target.key}': "
                    "see the record's values with `ontoextract export --format jsonl`"
                )
            remainder: NodeTree = {}
            if target.part:
                remainder = self._apply(target.part, [_Change(change.path, None) for change in target.changes])
            main_value = self._domain.identity.for_classes(_classes_of(remainder)).main_value
            if _has_content(remainder) and (not main_value or main_value in remainder):
                sets[target.property].append(remainder)
            else:
                removes[target.property] += matching
        return RecordEdit(dict(sets), dict(removes))

    def require_key(self, key: str) -> None:
        """Raise CorrectionError unless such a record can have this key."""
        self._resolve_key(key)

    def to_facts(self, record: NamedNode, tree: NodeTree, evidence: Evidence | None) -> Facts:
        """Return one side of an edit as facts about the correction's record.

        Unless the classes are what is corrected, the record gets the entity's classes, without evidence.
        """
        facts = []
        if RDF.type not in tree:
            facts += [Fact(record, RDF.type, class_) for class_ in self._classes]
        facts += _tree_facts(record, tree, evidence, is_record=True)
        return Facts(facts)

    def _targets(self, assignments: Sequence[Assignment], may_create: bool) -> list[_Target]:
        """Return the assignments, grouped by the value or the part that they change."""
        targets: dict[tuple[NamedNode, object], _Target] = {}
        for position, (key, text) in enumerate(assignments):
            (property_, *path), is_list_item = self._resolve_key(key)
            if property_ in self._domain.shortcuts:
                shortcut = self._domain.shortcuts[property_]
                among, part = self._shortcut_part(key, property_, may_create)
                target = targets.setdefault((among, shortcut.case), _Target(key, among))
                target.part = part
                path = [shortcut.copies]
            else:
                # The keys of one object, such as `seller.name` and `seller.city`, change the same part.
                group = position if is_list_item or not path else None
                target = targets.setdefault((property_, group), _Target(key, property_))
                if path and self._domain.identity.is_single_valued(self._classes, property_):
                    target.part = next(iter(self._parts(property_)), None)
            target.changes.append(_Change(tuple(path), text))
        return list(targets.values())

    def _with_keyless_resolved(self, targets: list[_Target]) -> list[_Target]:
        """Give changes that do not say which part they mean to the parts that the other keys name, or the only one."""
        resolved = []
        for target in targets:
            if not self._is_keyless(target):
                resolved.append(target)
            elif named := [other for other in targets if other.property == target.property and other.part]:
                for other in named:
                    other.changes += target.changes
            else:
                parts = self._parts(target.property)
                resolved.append(replace(target, part=parts[0] if len(parts) == 1 else None))
        return resolved

    def _is_keyless(self, target: _Target) -> bool:
        """Return whether the changes are to details of a part, and give neither its key nor its main value."""
        if target.part or not target.changes[0].path:
            return False
        part = self._apply(self._new_part(self._classes, target.property), target.changes)
        main_value = self._domain.identity.for_classes(_classes_of(part)).main_value
        if not main_value or main_value in part:
            return False
        return not declared_key(_scratch_facts(part), _SCRATCH_NODE, self._domain)

    def _spread(self, change: _Change) -> list[_Change]:
        """Return a change for each of the day, the time and the zone that a text gives."""
        *steps, property_ = change.path
        for rule in self._zone_rules:
            if change.text and (texts := rule.spread(property_, change.text)) != {property_: change.text}:
                return [_Change((*steps, key), text) for key, text in texts.items()]
        return [change]

    def _shortcut_part(self, key: str, property_: NamedNode, may_create: bool) -> tuple[NamedNode, NodeTree]:
        """Return the part from which a shortcut takes its value, or a new one, and the property that leads to it."""
        shortcut = self._domain.shortcuts[property_]
        if not shortcut.among or not shortcut.case_is or not isinstance(shortcut.case, NamedNode):
            raise CorrectionError(f"'{key}' is derived: correct the value that it is taken from")
        if picked := self._merged.shortcut_parts.get(property_):
            return shortcut.among, self._to_tree(picked)
        if not may_create:
            raise NothingToRemoveError(f"there is no '{key}' to remove")
        part = self._new_part(self._classes, shortcut.among)
        part[shortcut.case_is] = [shortcut.case]
        return shortcut.among, part

    def _resolve_key(self, key: str) -> tuple[_PropertyPath, bool]:
        """Return the property path of a record's key, and whether each value given for it is a list item of its own."""
        known: dict[str, tuple[_PropertyPath, bool]] = {"type": ((RDF.type,), False)}
        for outer in self._domain.views.fields(self._classes):
            for inner in outer.fields:
                known[f"{outer.key}.{inner.key}"] = (outer.path + inner.path, False)
            # The key of an object, used alone, stands for the object's first field.
            first_inner = outer.fields[0].path if outer.fields else ()
            known[outer.key] = (outer.path + first_inner, outer.many)
        if key not in known:
            raise CorrectionError.from_unknown_key(key, known)
        return known[key]

    def _apply(self, part: NodeTree, changes: list[_Change]) -> NodeTree:
        """Return a copy of the part with the changes made. A change without a text deletes the value."""
        result, classes = dict(part), _classes_of(part)
        properties = list(dict.fromkeys(change.path[0] for change in changes))
        for property_ in properties:
            nested = [_Change(path[1:], text) for path, text in changes if path[0] == property_]
            if nested[0].path:
                inner = next((value for value in part.get(property_, ()) if isinstance(value, dict)), None)
                inner = self._apply(inner or self._new_part(classes, property_), nested)
                result[property_] = [inner] if _has_content(inner) else []
            else:
                texts = [change.text for change in nested if change.text is not None]
                result[property_] = [self._parse_value(classes, property_, text) for text in texts]
        assigned = set(properties)
        for rule in self._zone_rules:
            try:
                offset = rule.new_offset(part, result, assigned)
            except ValueError as error:
                raise CorrectionError(str(error)) from None
            if offset:
                result[rule.offset] = [self._parse_value(classes, rule.offset, offset)]
                assigned |= {rule.offset, rule.zone}
        changed = {property_ for property_ in assigned if result[property_] != part.get(property_)}
        self._update_dependents(result, changed, assigned)
        return {property_: values for property_, values in result.items() if values}

    def _update_dependents(self, part: NodeTree, changed: set[NamedNode], assigned: set[NamedNode]) -> None:
        """Drop the values that `rec:follows` a changed property, and compute again those with a `rec:computedBy`."""
        declarations = self._domain.shapes.triples
        for dependent in declarations.subjects(REC.follows):
            if not isinstance(dependent, NamedNode):
                continue
            inputs = declarations.objects(dependent, REC.follows)
            query = declarations.text(dependent, REC.computedBy)
            if query and dependent in assigned:
                names = ", ".join(local_name(term.value) for term in inputs)
                raise CorrectionError(f"'{local_name(dependent)}' follows from {names}: correct those instead")
            if changed.intersection(inputs) and dependent not in assigned:
                part[dependent] = []
                if query:
                    part.update(self._compute(part, query))

    def _compute(self, part: NodeTree, query: str) -> NodeTree:
        """Return the values that a CONSTRUCT query gives for a part."""
        triples = _scratch_facts(part).store.query(query, prefixes=self._domain.prefixes)
        computed: NodeTree = {}
        if isinstance(triples, QueryTriples):
            for triple in triples:
                computed[triple.predicate] = [triple.object] if isinstance(triple.object, Literal | NamedNode) else []
        return computed

    def _has_values(self, node: Value | NodeTree, changes: list[_Change]) -> bool:
        """Return whether the node has a value at each change's path, and that very value where a text is given."""
        for path, text in changes:
            values = [normalise(Literal(self._domain.ontology.plain(value))) for value in _values_at(node, path)]
            if not values or (text is not None and normalise(Literal(text)) not in values):
                return False
        return True

    def _parse_value(self, classes: Sequence[Value], property_: NamedNode, text: str) -> Value:
        """Return the text as the kind of RDF term that the shapes expect for the property."""
        ontology, expected = self._domain.ontology, self._domain.shapes.expected(classes, property_)
        choices = {ontology.plain(choice): choice for choice in expected.choices or ontology.individuals(property_)}
        if choices:
            if text.casefold() not in choices:
                label = ontology.label(property_)
                raise CorrectionError(f"'{text}' is not a valid {label}: give one of {', '.join(choices)}")
            return choices[text.casefold()]
        if expected.is_iri:
            try:
                return mask_value(NamedNode(text))
            except ValueError:
                raise CorrectionError(f"'{text}' is not a valid address: give it in full, with https://") from None
        if expected.datatype == XSD.time and (clock := _CLOCK.fullmatch(text)):
            text = f"{clock[1]:0>2}:{clock[2]}:{clock[3] or '00'}"
        return mask_value(Literal(text, datatype=expected.datatype))

    def _parse_class(self, name: str) -> list[NamedNode]:
        """Return the class of this name, and its superclasses."""
        ontology = self._domain.ontology
        root = self._domain.identity.for_classes(tuple(self._classes)).class_
        family = {local_name(class_): class_ for class_ in ontology.family(root)}
        if name not in family:
            raise CorrectionError(f"'{name}' is not a valid type: give one of {', '.join(family)}")
        return [family[name], *ontology.superclasses(family[name])]

    def _new_part(self, classes: Sequence[Value], property_: NamedNode) -> NodeTree:
        """Return an empty part for the property, with its classes and its `rec:defaults`."""
        ontology = self._domain.ontology
        class_ = self._domain.shapes.expected(classes, property_).class_ or ontology.range(property_)
        if not class_:
            raise CorrectionError(
                f"cannot add a new {ontology.label(property_)}: give the property a sh:class in the domain's shapes"
            )
        part_classes = (class_, *ontology.superclasses(class_))
        part: NodeTree = {RDF.type: [*part_classes]}
        for name, values in self._domain.identity.for_classes(part_classes).defaults.items():
            part[name] = [value for value in values if isinstance(value, Literal | NamedNode)]
        return part

    def _parts(self, property_: NamedNode) -> list[NodeTree]:
        return [value for value in self._record.get(property_, ()) if isinstance(value, dict)]

    def _part_with_same_key(self, property_: NamedNode, part: NodeTree) -> NodeTree | None:
        key = self._key_of(part)
        return next((other for other in self._parts(property_) if self._key_of(other) == key), None)

    def _key_of(self, part: NodeTree) -> str:
        return node_key(_scratch_facts(part), _SCRATCH_NODE, self._domain)

    def _to_tree(self, node: Value, ancestors: tuple[Value, ...] = ()) -> NodeTree:
        facts, ancestors = self._merged.facts, (*ancestors, node)
        tree: NodeTree = {}
        for fact in facts.all_about(node):
            is_part = facts.describes(fact.value) and fact.value not in ancestors
            tree.setdefault(fact.property, []).append(self._to_tree(fact.value, ancestors) if is_part else fact.value)
        return tree


def _classes_of(tree: NodeTree) -> tuple[Value, ...]:
    return tuple(_values_at(tree, (RDF.type,)))


def _has_content(tree: NodeTree) -> bool:
    return any(property_ != RDF.type for property_ in tree)


def _values_at(start: Value | NodeTree, path: _PropertyPath) -> list[Value]:
    """Return the plain values at the end of a path."""
    if not isinstance(start, dict):
        return [] if path else [start]
    if not path:
        return []
    return [value for inner in start.get(path[0], ()) for value in _values_at(inner, path[1:])]


def _scratch_facts(part: NodeTree) -> Facts:
    return Facts(_tree_facts(_SCRATCH_NODE, part, None))


def _tree_facts(node: NamedNode, tree: NodeTree, evidence: Evidence | None, is_record: bool = False) -> Iterator[Fact]:
    """Yield the tree as facts about a node. Every plain value gets the evidence, except the classes of a part."""
    for property_, values in tree.items():
        for number, value in enumerate(values, start=1):
            if isinstance(value, dict):
                part = NamedNode(f"{node.value}/{local_name(property_)}{number}")
                yield Fact(node, property_, part)
                yield from _tree_facts(part, value, evidence)
            elif property_ == RDF.type and not is_record:
                yield Fact(node, property_, value)
            else:
                yield Fact(node, property_, value, evidence)
