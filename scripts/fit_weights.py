"""Fit the weights in a domain's Turtle to labelled pages, and write them back in place.

    python scripts/fit_weights.py SET[:IMPORTANCE]... [--write]

Each choice that the labels settle (a page's kind, a field's value or its absence) is a softmax over its candidates.
The fit is pulled toward the weights as they stand, so a signal that the labels say little about keeps its weight.
"""

import argparse
import json
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing import Pool
from pathlib import Path
from typing import Any

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_matrix

from ontoextract.evaluation.matching import same
from ontoextract.extraction.candidate import Candidate, Scored, whole_page
from ontoextract.extraction.choose import score
from ontoextract.extraction.scoring import strength
from ontoextract.extraction.slots import fill
from ontoextract.extraction.stages import fill_fields
from ontoextract.extraction.workspace import Workspace
from ontoextract.knowledge.domain import load_domain
from ontoextract.knowledge.model import Case, Field, InformationExtractor
from ontoextract.page.reader import read_page
from ontoextract.recognizers.scene import Datum
from ontoextract.sources.document import Document
from ontoextract.sources.gather import gather
from ontoextract.vocabulary import local_name

Label = dict[str, Any]
Weight = tuple[str, int]
"""An owner's local name, and the place of one of its signals; -1 is its starting score."""
Features = dict[Weight, float]

FOLDS = 5
DEADLINES = {
    "Abstract": "abstractDeadline",
    "Submission": "submissionDeadline",
    "Notification": "notificationDate",
    "CameraReady": "cameraReadyDate",
}
PLAIN_FIELDS: dict[str, tuple[str, Callable[[str, str], bool]]] = {
    "name": ("name", same),
    "acronym": ("acronym", same),
    "hostedBy": ("partOf", same),
    "start": ("startDate", same),
    "type": ("type", lambda wanted, found: wanted == local_name(found)),
}
# The labels say nothing of side tracks or registration, which share the deadlines' weights: those move least.
PULL = defaultdict(lambda: 1.5, deadlines=4.0, hostedBy=4.0, start=3.0, kind=1.0, name=1.0)


@dataclass
class Decision:
    field: str
    options: list[Features]
    right: list[bool]
    importance: float = 1
    fold: int = 0


def features(owner: Case | Field | InformationExtractor, candidate: Candidate, workspace: Workspace) -> Features:
    name = local_name(owner.iri)
    held = {(name, place): strength(signal.tests, candidate, workspace) for place, signal in enumerate(owner.signals)}
    return {weight: value for weight, value in held.items() if value} | (
        {} if isinstance(owner, Field) else {(name, -1): 1}
    )


def decide(field: Field, found: Sequence[Scored], right: list[bool], is_stated: bool, workspace: Workspace) -> Decision:
    """The last option is to state nothing."""
    extractors = {extractor.iri: extractor for extractor in field.extractors}
    options = [
        features(field, it.candidate, workspace) | features(extractors[it.extractor], it.candidate, workspace)
        for it in found
    ]
    return Decision(local_name(field.iri), [*options, {}], [*right, not is_stated])


def deadline_decisions(field: Field, label: Label, workspace: Workspace) -> Iterator[Decision]:
    found = [it for it in score(field, workspace) if fill(field.key[1], it.candidate, workspace)[0][0].value == "main"]
    kinds = {it: local_name(it.datum.facets["kind"]) for it in found}
    for kind, key in DEADLINES.items():
        # Abstracts that are the only submission become one by a rule, after the scoring.
        is_abstract_only = any(
            kinds[it] == "Abstract" and it.datum.text in label.get("submissionDeadline", ()) for it in found
        )
        if key not in label or (is_abstract_only and kind in ("Abstract", "Submission")):
            continue
        own = [it for it in found if kinds[it] == kind]
        yield decide(field, own, [it.datum.text in label[key] for it in own], bool(label[key]), workspace)
        if best := next((it for it in own if it.datum.text in label[key]), None):
            roles = [it for it in found if it.datum.start == best.datum.start]
            yield decide(field, roles, [kinds[it] == kind for it in roles], True, workspace)


def is_right_place(datum: Datum, label: Label) -> bool:
    city = datum.facets.get("city")
    is_right_city = any(same(wanted, str(city)) for wanted in label["city"]) if label.get("city") else True
    return is_right_city and datum.facets.get("country") in label["country"]


def field_decisions(field: Field, label: Label, workspace: Workspace) -> Iterator[Decision]:
    name = local_name(field.iri)
    if name == "deadlines":
        yield from deadline_decisions(field, label, workspace)
    elif name == "location" and "country" in label:
        found = score(field, workspace)
        yield decide(field, found, [is_right_place(it.datum, label) for it in found], bool(label["country"]), workspace)
    elif name in PLAIN_FIELDS and PLAIN_FIELDS[name][0] in label:
        (key, is_same), found = PLAIN_FIELDS[name], score(field, workspace)
        right = [any(is_same(wanted, it.datum.text) for wanted in label[key]) for it in found]
        yield decide(field, found, right, bool(label[key]), workspace)


def page_decisions(job: tuple[Path, Label]) -> list[Decision]:
    (folder, label), domain = job, load_domain()
    document = next(gather([str(folder / label["file"])]))
    assert isinstance(document, Document), document
    workspace = Workspace(read_page(document), domain)
    if not workspace.page.blocks:
        return []
    (wrapper,) = domain.wrappers
    fill_fields(wrapper, workspace)
    cases = [features(case, whole_page(), workspace) for case in domain.cases]
    decisions = [Decision("kind", cases, [local_name(case.kind).lower() == label["kind"] for case in domain.cases])]
    if label["kind"] == "content":
        decisions += (decision for field in wrapper.fields for decision in field_decisions(field, label, workspace))
    return [decision for decision in decisions if any(decision.right)]


def current_weights() -> dict[Weight, float]:
    domain = load_domain()
    fields = [field for wrapper in domain.wrappers for field in wrapper.fields]
    scored = [*domain.cases, *(extractor for field in fields for extractor in field.extractors)]
    weights = {(local_name(owner.iri), -1): owner.score for owner in scored}
    for owner in (*scored, *fields):
        weights |= {(local_name(owner.iri), place): signal.weight for place, signal in enumerate(owner.signals)}
    return weights


class Batch:
    """Decisions as one sparse matrix, with a row for each option."""

    def __init__(self, decisions: list[Decision], columns: dict[Weight, int]) -> None:
        options = [option for decision in decisions for option in decision.options]
        cells = [
            (row, columns[weight], value) for row, option in enumerate(options) for weight, value in option.items()
        ]
        rows, places, values = zip(*cells, strict=True)
        self.matrix = csr_matrix((values, (rows, places)), shape=(len(options), len(columns)), dtype=float)
        self.sizes = [len(decision.options) for decision in decisions]
        self.firsts = np.cumsum([0, *self.sizes[:-1]])
        self.right = np.array([right for decision in decisions for right in decision.right])
        self.importance = np.array([decision.importance for decision in decisions])

    def fit(self, prior: np.ndarray, pull: float) -> np.ndarray:
        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = np.exp(self.matrix @ weights)
            every, right = np.add.reduceat(odds, self.firsts), np.add.reduceat(odds * self.right, self.firsts)
            share = np.repeat(self.importance / every, self.sizes)
            right_share = np.repeat(self.importance / right, self.sizes) * self.right
            drift = weights - prior
            cost = self.importance @ np.log(every / right) + pull * drift @ drift / 2
            return cost, self.matrix.T @ (odds * (share - right_share)) + pull * drift

        # What speaks for a candidate never comes to speak against it: that would fit the pages, not their kind.
        bounds = [(0, None) if weight > 0 else (None, 0) if weight < 0 else (None, None) for weight in prior]
        return np.asarray(minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds).x)

    def hits(self, weights: np.ndarray) -> float:
        scores = np.split(self.matrix @ weights, self.firsts[1:])
        return float(
            self.importance @ self.right[[first + own.argmax() for first, own in zip(self.firsts, scores, strict=True)]]
        )


def fit(field: str, decisions: list[Decision], prior: dict[Weight, float]) -> dict[Weight, float]:
    used = sorted({weight for decision in decisions for option in decision.options for weight in option})
    columns, start = {weight: place for place, weight in enumerate(used)}, np.array([prior[weight] for weight in used])
    whole, held_out = Batch(decisions, columns), 0.0
    for fold in range(FOLDS):
        weights = Batch([it for it in decisions if it.fold != fold], columns).fit(start, PULL[field])
        held_out += Batch([it for it in decisions if it.fold == fold], columns).hits(weights)
    fitted, total = whole.fit(start, PULL[field]), whole.importance.sum() / 100
    hits = {"before": whole.hits(start), "cross-validated": held_out, "fitted": whole.hits(fitted)}
    print(f"{field:10}", *(f" {name} {count / total:5.1f}" for name, count in hits.items()))
    return dict(zip(used, fitted, strict=True))


def rewritten(statement: re.Match[str], weights: dict[Weight, float]) -> str:
    places = iter(range(sys.maxsize))

    def number(match: re.Match[str]) -> str:
        weight = weights.get((statement[1], next(places) if match[1] == "weight" else -1))
        return match[0] if weight is None else f"ex:{match[1]} {round(weight, 1) + 0.0}"

    return re.sub(r"ex:(weight|score) -?\d+(?:\.\d+)?", number, statement[0])


def write(weights: dict[Weight, float]) -> None:
    for path in load_domain().folders.ontologies.rglob("*.ttl"):
        old = path.read_text(encoding="utf-8")
        new = re.sub(r"(?ms)^\w+:(\w+) a .*? \.$", lambda statement: rewritten(statement, weights), old)
        if new != old:
            path.write_text(new, encoding="utf-8")


def collect(sets: list[str]) -> dict[str, list[Decision]]:
    by_field = defaultdict(list)
    with Pool() as pool:
        for given in sets:
            folder, _, importance = given.partition(":")
            lines = Path(folder, "labels.jsonl").read_text(encoding="utf-8").splitlines()
            pages = pool.map(page_decisions, [(Path(folder), json.loads(line)) for line in lines])
            for number, decisions in enumerate(pages):
                for decision in decisions:
                    decision.importance, decision.fold = float(importance or 1), number % FOLDS
                    by_field[decision.field].append(decision)
    return by_field


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", nargs="+", help="a folder with labels.jsonl, and how much each of its pages counts")
    parser.add_argument("--write", action="store_true", help="put the fitted weights into the Turtle")
    arguments = parser.parse_args()
    prior, fitted = current_weights(), {}
    for field, decisions in collect(arguments.sets).items():
        fitted |= fit(field, decisions, prior)
    if arguments.write:
        write(fitted)


if __name__ == "__main__":
    main()
