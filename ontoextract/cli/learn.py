import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoredDomain, StoreOption, Workers
from ontoextract.cli.terminal import Tally, counted, note
from ontoextract.common.extras import install_command
from ontoextract.common.safe_text import printable
from ontoextract.domain.folders import DEFAULT_DOMAIN
from ontoextract.errors import OntoextractError

if TYPE_CHECKING:
    from ontoextract.authoring.evaluation.report import Report
    from ontoextract.authoring.learning.lessons import Lesson
    from ontoextract.domain.domain import Domain

_FEW_LESSONS = 48
"""Learning reads its pages many times over, and for so few it would not pay to start workers each time."""


def learn(
    folder: Annotated[
        Path | None,
        typer.Argument(metavar="[SET]", help="A folder with labels.jsonl.  [default: the store's corrections]"),
    ] = None,
    page: Annotated[str | None, typer.Option(metavar="SOURCE", help="Induce a wrapper for this page's site.")] = None,
    example: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A value as that page shows it; again for a second row."),
    ] = None,
    weights: Annotated[bool, typer.Option(help="Fit the weights too, not only the cue phrases.")] = True,
    folds: Annotated[int, typer.Option(min=0, metavar="N", help="For cross-validation. 0 skips it.")] = 3,
    store: StoreOption = DEFAULT_STORE,
    domain: StoredDomain = None,
    workers: Workers = None,
) -> None:
    """Propose Turtle from labels, corrections or example values.

    Labels and corrections give cue phrases and weights; example values give a site's wrapper.
    Read what it prints, and keep it among your domain's ontologies.

    \b
    Example:
      ontoextract learn labelled/ --domain mine > learnt.ttl
      ontoextract learn --page https://list.example/ --example acronym=QUILL --example acronym=NIB > site.ttl
    """
    from ontoextract.authoring.learning import lessons
    from ontoextract.domain.domain import load_domain
    from ontoextract.store.lookup import find_domains
    from ontoextract.store.reader import reading_ledger
    from ontoextract.store.store_domains import store_domains

    if bool(page) != bool(example) or (page and folder):
        raise OntoextractError("give either a labelled SET, or --page with --example, or neither for the corrections")
    tally = Tally()
    if page and example:
        _induce(page, example, load_domain(domain or DEFAULT_DOMAIN).compile(), tally)
    elif folder:
        _teach(
            load_domain(domain or DEFAULT_DOMAIN).compile(),
            list(tally.successes(lessons.from_set(folder))),
            weights,
            folds,
            workers,
        )
    else:
        with reading_ledger(store) as ledger:
            names = find_domains(ledger, domain)
        if len(names) != 1 or not (found := list(tally.successes(lessons.from_corrections(store, names[0])))):
            raise OntoextractError(
                f"{store} has no corrected value of one domain to learn from: give a SET, or --domain"
            )
        _teach(store_domains(store, names[0])[0].compile(), found, weights, folds, workers)
    tally.finish()


def _induce(page: str, examples: list[str], domain: "Domain", tally: Tally) -> None:
    from ontoextract.authoring.learning.induction import induce
    from ontoextract.sources.gather import gather

    pairs = [(key.strip(), value) for key, _, value in (example.partition("=") for example in examples)]
    if not all(value for _, value in pairs):
        raise typer.BadParameter("write KEY=VALUE", param_hint="--example")
    for document in tally.successes([next(gather([page]))]):
        sys.stdout.write(induce(document, pairs, domain))


def _teach(domain: "Domain", lessons: "list[Lesson]", weights: bool, folds: int, workers: int | None) -> None:
    from ontoextract.authoring.learning.teacher import Teacher
    from ontoextract.workers.executors import IN_PROCESS

    if weights and not find_spec("scipy"):
        note(f"The weights stay as they are. Fitting them needs the extra 'learn': {install_command('learn')}")
        weights = False
    note(f"Learning from {counted(len(lessons), 'page')}.")
    if workers is None and len(lessons) <= _FEW_LESSONS:
        workers = IN_PROCESS
    teacher = Teacher(domain, lessons, weights, workers)
    proposal = teacher.propose()
    cues = sum(map(len, proposal.cues.values()))
    note(f"It proposes {counted(cues, 'cue phrase')} and {counted(len(proposal.weights), 'weight')}.")
    reports = teacher.cross_validate(folds)
    lines = _comparison(*reports) if reports else ["Not cross-validated."]
    sys.stderr.writelines(f"{line}\n" for line in lines)
    sys.stdout.write("".join(f"# {line}\n" for line in lines) + "\n" + proposal.turtle(domain))


def _comparison(before: "Report", after: "Report") -> list[str]:
    rows = [(printable(key), score.f1, after.fields[key].f1) for key, score in before.fields.items()]
    rows.append(("all fields", before.overall.f1, after.overall.f1))
    rows += [("right kind", before.kinds.recall, after.kinds.recall)] * bool(before.kinds.pages_wanted)
    head = f"{'cross-validated F1':24}{'before':>8}{'after':>8}"
    return [head, *(f"{key:24}{old:8.1f}{new:8.1f}" for key, old, new in rows)]
