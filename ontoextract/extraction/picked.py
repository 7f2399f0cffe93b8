"""The candidates in the stretches that a site wrapper picked. They outrank those of the general extractors."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Alone, Facet, Field, InformationExtractor, Labelled
from ontoextract.domain.extractors.site_wrappers import Role
from ontoextract.extraction.anchors import anchored
from ontoextract.extraction.candidate import Candidate
from ontoextract.extraction.choose import score
from ontoextract.extraction.scoring import total, weigh
from ontoextract.extraction.sites import Pick
from ontoextract.extraction.workspace import Workspace
from ontoextract.recognizers.scene import Datum, Value

PICKED = ("picked by the site wrapper", 30.0)
_FILLS_THE_PICK = 4.0


def ranked(field: Field, picks: Sequence[Pick], site: NamedNode, workspace: Workspace) -> list[Candidate]:
    """Best first. A general extractor is left out once a pick has given a value in its place."""
    found: list[Candidate] = []
    replaced: set[NamedNode] = set()
    for pick in picks:
        if (role := pick.selection.role) and role.field is field and (own := read_pick(pick, role, site, workspace)):
            found += own
            replaced |= {extractor.iri for extractor in role.extractors}
    general = (candidate for candidate in score(field, workspace) if candidate.extractor not in replaced)
    return sorted([*found, *general], key=lambda candidate: (-candidate.score, candidate.datum.start))


def read_pick(pick: Pick, role: Role, site: NamedNode, workspace: Workspace) -> list[Candidate]:
    """What the role's recognisers find in it, best first; where they find nothing and text will do, its text."""
    found = []
    for extractor in () if pick.selection.verbatim or pick.facets else role.extractors:
        for candidate in _recognized(pick, role.field, extractor, workspace):
            share = min((candidate.datum.end - candidate.datum.start) / (pick.end - pick.start), 1)
            signals = weigh((*role.field.signals, *extractor.signals), candidate, workspace)
            reasons = (PICKED, ("fills what was picked", round(_FILLS_THE_PICK * share, 2)), *signals)
            found.append(replace(candidate, extractor=site, score=total(reasons), reasons=reasons))
    if found:
        return sorted(found, key=lambda candidate: -candidate.score)
    if not (pick.selection.verbatim or pick.facets or (pick.selection.verbatim is None and takes_text(role))):
        return []
    sets = role.extractors[0].sets if role.extractors else {}
    facets: dict[str, Value] = {"value": " ".join(workspace.page[pick].split()), **sets, **pick.facets}
    return [Candidate(Datum(pick.start, pick.end, facets), extractor=site, score=PICKED[1], reasons=(PICKED,))]


def _recognized(pick: Pick, field: Field, extractor: InformationExtractor, workspace: Workspace) -> Iterator[Candidate]:
    """The pick stands for the extractor's context and requirements; only its datum is looked for."""
    if extractor.named_block or not isinstance(extractor.relation, Alone | Labelled):
        return
    finder = extractor.relation.datum
    for whole in workspace.find(finder):
        for found in whole.parts or [whole]:
            if found.overlaps(pick):
                datum = anchored(found, field.anchors, workspace)
                if extractor.facet in datum.facets or datum.doubt:
                    value = {"value": datum.facets[extractor.facet]} if extractor.facet in datum.facets else {}
                    yield Candidate(replace(datum, facets={**datum.facets, **value, **extractor.sets}), finder)


def takes_text(role: Role) -> bool:
    """Where text is wrong for the property, the gate says so."""
    ((_, value),) = role.field.template.statements
    slots = [value] if isinstance(value, Facet) else [slot for _, slot in getattr(value, "statements", ())]
    return Facet("value") in slots and "value" in ({extractor.facet for extractor in role.extractors} or {"value"})
