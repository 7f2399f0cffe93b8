"""Trace each key of the JSON record back to the field, and the candidates, that fill it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.domain.domain import Domain
from ontoextract.domain.extractors.declarations import (
    Detail,
    Facet,
    Field,
    InformationExtractor,
    Labelled,
    Slot,
    Template,
    Wrapper,
)
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.fact_templates import slot_values
from ontoextract.extraction.recognize import PageWorkspace
from ontoextract.rdf.namespaces import RDF, local_name
from ontoextract.rdf.turtle import Term


@dataclass(frozen=True)
class KeyTarget:
    """A key of the JSON record, with the field and the slot that fill it."""

    key: str
    field: Field
    slot: Slot
    case: tuple[str, Term] | None
    """For a shortcut: the name and value of the facet that selects its candidates."""

    def value(self, candidate: Candidate, workspace: PageWorkspace) -> str | None:
        values, _ = slot_values(self.slot, candidate, workspace)
        if values and self.key == "type":
            return local_name(values[0].value)
        return next(map(workspace.domain.ontology.plain, values), None)

    def admits(self, candidate: Candidate) -> bool:
        return not self.case or candidate.datum.facets.get(self.case[0]) == self.case[1]

    def has_default_details(self, candidate: Candidate, workspace: PageWorkspace) -> bool:
        """Return whether all details of the candidate's key have their defaults. Labels describe only that part."""
        details = (slot for slot in self.field.key if isinstance(slot, Detail) and slot.default)
        return all(slot_values(detail, candidate, workspace)[0] == (detail.default,) for detail in details)

    def cued_extractor(self, domain: Domain) -> InformationExtractor | None:
        """Return the highest-scoring extractor that finds the value by a concept in its label."""
        cued = [
            extractor
            for extractor in self.field.extractors
            if isinstance(extractor.relation, Labelled)
            and extractor.relation.context in domain.extraction.lexicon
            and (not self.case or extractor.sets.get(self.case[0]) == self.case[1])
        ]
        return max(cued, key=lambda extractor: extractor.score, default=None)


@cache
def targets_of(domain: Domain) -> list[KeyTarget]:
    """Return the targets of the single-valued keys. If one candidate fills several keys, only the first counts."""
    found: dict[object, KeyTarget] = {}
    subjects = [wrapper for wrapper in domain.extraction.wrappers if not wrapper.entry_marks]
    for target in all_targets(domain, subjects or domain.extraction.wrappers):
        found.setdefault((target.field, target.case), target)
    return list(found.values())


def all_targets(domain: Domain, wrappers: Sequence[Wrapper], many: bool = False) -> Iterator[KeyTarget]:
    """Yield a target for each key that these wrappers fill; with `many`, for list-valued keys too."""
    for wrapper in wrappers:
        view_fields = domain.views.fields([wrapper.class_, *domain.ontology.superclasses(wrapper.class_)])
        element_paths = {
            "type": (RDF.type,),
            **{field.key: field.path for field in view_fields if (many or not field.many) and not field.fields},
        }
        for key, path in element_paths.items():
            shortcut = domain.shortcuts.get(path[0])
            for field in wrapper.fields:
                if not shortcut:
                    yield from (KeyTarget(key, field, slot, None) for slot in _slots(field.template, path))
                elif shortcut.among and shortcut.case_is and shortcut.case:
                    for slot in _slots(field.template, (shortcut.among, shortcut.copies)):
                        facets = _slots(field.template, (shortcut.among, shortcut.case_is))
                        cases = ((facet.name, shortcut.case) for facet in facets if isinstance(facet, Facet))
                        yield from (KeyTarget(key, field, slot, case) for case in cases)


def _slots(template: Template, path: tuple[NamedNode, ...]) -> Iterator[Slot]:
    for value in (value for property_, value in template.statements if property_ == path[0]):
        if isinstance(value, Template) and path[1:]:
            yield from _slots(value, path[1:])
        elif isinstance(value, Facet | Detail) and not path[1:]:
            yield value
