"""The first and the last stage: what kind of page this is, before and after its facts are known."""

from collections.abc import Collection, Sequence

from pyoxigraph import NamedNode

from ontoextract.domain.extractors.declarations import Case
from ontoextract.domain.extractors.signals import Signal
from ontoextract.extraction.candidate import whole_page
from ontoextract.extraction.findings import Verdict
from ontoextract.extraction.scoring import total, weigh
from ontoextract.extraction.workspace import Workspace


def classify(workspace: Workspace) -> tuple[Verdict, ...]:
    """By the page's words and layout alone."""
    cases = zip(workspace.domain.extraction.cases, workspace.domain.extraction.first_signals, strict=True)
    return _ranked([_verdict(case, signals, workspace) for case, signals in cases])


def reclassify(workspace: Workspace) -> tuple[Verdict, ...]:
    """Also by the facts that were found, and those that were not."""
    return _ranked([_verdict(case, case.signals, workspace) for case in workspace.domain.extraction.cases])


def vouched_for(verdicts: tuple[Verdict, ...], kinds: Collection[NamedNode]) -> tuple[Verdict, ...]:
    """A page that a site wrapper reads is of one of its kinds, whatever it looks like."""
    own = next((verdict for verdict in verdicts if verdict.kind in kinds), None)
    own = own or Verdict(min(kinds, key=str, default=verdicts[0].kind), 0, ())
    if own is verdicts[0]:
        return verdicts
    lead = round(max(verdicts[0].score - own.score, 0) + 1, 2)
    raised = Verdict(own.kind, round(own.score + lead, 2), (*own.reasons, ("a site wrapper reads it", lead)))
    return (raised, *(verdict for verdict in verdicts if verdict.kind != own.kind))


def _verdict(case: Case, signals: Sequence[Signal], workspace: Workspace) -> Verdict:
    reasons = (("start", case.score - case.caution), *weigh(signals, whole_page(), workspace))
    return Verdict(case.kind, round(total(reasons), 2), reasons)


def _ranked(verdicts: list[Verdict]) -> tuple[Verdict, ...]:
    """A kind is as good as its best case."""
    best = {verdict.kind: verdict for verdict in sorted(verdicts, key=lambda verdict: verdict.score)}
    return tuple(sorted(best.values(), key=lambda verdict: -verdict.score))
