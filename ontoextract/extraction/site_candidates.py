"""Turn a site wrapper's picks into candidates. They outrank those of the general extractors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Alone, Facet, Field, InformationExtractor, Labelled
from ontoextract.domain.extractors.site_wrappers import SelectionRole
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import best_first, score_candidates, signals_of
from ontoextract.extraction.relate import complete_year, with_extractor_facets
from ontoextract.extraction.scoring.signal_tests import Scorer, total
from ontoextract.extraction.site_selection import Pick
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.scene import Datum, Value

_PICKED = "picked by the site wrapper"


def score_with_picks(field: Field, picks: Sequence[Pick], site: NamedNode, workspace: Workspace) -> list[Candidate]:
    """Return the field's candidates, best first. A general extractor is left out if a pick has taken its role."""
    picked: list[Candidate] = []
    replaced: set[NamedNode] = set()
    for pick in picks:
        role = pick.selection.role
        if role and role.field is field and (candidates := read_pick(pick, role, site, workspace)):
            picked += candidates
            replaced |= {extractor.iri for extractor in role.extractors}
    general = [candidate for candidate in score_candidates(field, workspace) if candidate.extractor not in replaced]
    return best_first([*picked, *general])


def read_pick(pick: Pick, role: SelectionRole, site: NamedNode, workspace: Workspace) -> list[Candidate]:
    """Return what the role's recognisers find in the pick, best first. Fall back on its text if the role takes text."""
    is_verbatim = pick.selection.verbatim or pick.facets
    if not is_verbatim:
        if candidates := list(_recognize_in(pick, role, site, workspace)):
            return sorted(candidates, key=lambda candidate: -candidate.score)
        if pick.selection.verbatim is False or not takes_text(role):
            return []
    fixed_facets = role.extractors[0].sets if role.extractors else {}
    facets: dict[str, Value] = {"value": " ".join(workspace.page[pick].split()), **fixed_facets, **pick.facets}
    score = workspace.settings.picked_score
    return [Candidate(Datum(pick.start, pick.end, facets), extractor=site, score=score, reasons=((_PICKED, score),))]


def takes_text(role: SelectionRole) -> bool:
    """Return whether plain text can fill the role. If the property needs another type, validation reports it."""
    ((_, value),) = role.field.template.statements
    slots = [value] if isinstance(value, Facet) else [slot for _, slot in getattr(value, "statements", ())]
    return Facet("value") in slots and "value" in ({extractor.facet for extractor in role.extractors} or {"value"})


def _recognize_in(pick: Pick, role: SelectionRole, site: NamedNode, workspace: Workspace) -> Iterator[Candidate]:
    for extractor in role.extractors:
        for candidate in _data_in(pick, role.field, extractor, workspace):
            coverage = min((candidate.datum.end - candidate.datum.start) / (pick.end - pick.start), 1)
            signals = _scorer(role.field, extractor.iri).weigh_one(candidate, workspace)
            fills = round(workspace.settings.fills_pick_weight * coverage, 2)
            reasons = ((_PICKED, workspace.settings.picked_score), ("fills what was picked", fills), *signals)
            yield replace(candidate, extractor=site, score=total(reasons), reasons=reasons)


@cache
def _scorer(field: Field, extractor_iri: NamedNode) -> Scorer:
    return Scorer(signals_of(field, extractor_iri))


def _data_in(pick: Pick, field: Field, extractor: InformationExtractor, workspace: Workspace) -> Iterator[Candidate]:
    """Yield the extractor's data in the pick. The pick replaces the extractor's context and requirements."""
    if extractor.named_block or not isinstance(extractor.relation, Alone | Labelled):
        return
    finder = extractor.relation.datum
    for found in workspace.find(finder):
        for part in found.parts or [found]:
            if part.overlaps(pick):
                datum = complete_year(part, field.anchors, workspace)
                if extractor.facet in datum.facets or datum.doubt:
                    yield Candidate(with_extractor_facets(datum, extractor), finder)
