"""The first and the last stage: decide what kind of page this is, before and after its facts are known."""

from collections.abc import Collection
from functools import cache

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Case
from ontoextract.domain.extractors.extraction_rules import ExtractionRules
from ontoextract.extraction.page_extraction import Verdict
from ontoextract.extraction.scoring.signal_tests import Scorer, total
from ontoextract.extraction.workspace import Workspace


def classify(workspace: Workspace) -> tuple[Verdict, ...]:
    """Rank the kinds of page by the page's words and layout alone."""
    return _rank([_score_case(case, first, workspace) for case, first, _ in _scorers(workspace.domain.extraction)])


def reclassify(workspace: Workspace) -> tuple[Verdict, ...]:
    """Rank the kinds of page again, now also by which fields were filled."""
    return _rank([_score_case(case, full, workspace) for case, _, full in _scorers(workspace.domain.extraction)])


def promote_kinds(verdicts: tuple[Verdict, ...], kinds: Collection[NamedNode], reason: str) -> tuple[Verdict, ...]:
    """Move the best of these kinds to the top, for a reason that outweighs all signals."""
    best = next((verdict for verdict in verdicts if verdict.kind in kinds), None)
    if best is None:
        best = Verdict(min(kinds, key=str, default=verdicts[0].kind), 0, ())
    if best is verdicts[0]:
        return verdicts
    bonus = round(max(verdicts[0].score - best.score, 0) + 1, 2)
    promoted = Verdict(best.kind, round(best.score + bonus, 2), (*best.reasons, (reason, bonus)))
    return (promoted, *(verdict for verdict in verdicts if verdict.kind != best.kind))


@cache
def _scorers(rules: ExtractionRules) -> list[tuple[Case, Scorer, Scorer]]:
    """Return each case with the signals that need no field, and with all its signals."""
    cases = zip(rules.cases, rules.first_signals, strict=True)
    return [(case, Scorer(first), Scorer(case.signals)) for case, first in cases]


def _score_case(case: Case, scorer: Scorer, workspace: Workspace) -> Verdict:
    reasons = (("start", case.score - case.caution), *scorer.weigh_one(workspace.whole_page, workspace))
    return Verdict(case.kind, round(total(reasons), 2), reasons)


def _rank(verdicts: list[Verdict]) -> tuple[Verdict, ...]:
    """Keep the best verdict of each kind, and sort those best first."""
    best = {verdict.kind: verdict for verdict in sorted(verdicts, key=lambda verdict: verdict.score)}
    return tuple(sorted(best.values(), key=lambda verdict: -verdict.score))
