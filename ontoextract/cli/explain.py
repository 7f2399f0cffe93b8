from typing import Annotated

import typer

from ontoextract.cli.options import DomainOption
from ontoextract.cli.terminal import Tally, show
from ontoextract.domain.folders import DEFAULT_DOMAIN


def explain(
    source: Annotated[str, typer.Argument(metavar="SOURCE", help="A file, an http(s) URL, or - for standard input.")],
    rivals: Annotated[int, typer.Option(min=0, metavar="N", help="Losing candidates to show for each property.")] = 3,
    domain: DomainOption = DEFAULT_DOMAIN,
) -> None:
    """Show why a page was read as it was.

    Gives its kind, each value with its quote, rule and signals, the rivals that lost, and what SHACL withheld.

    \b
    Example:
      ontoextract explain calls/quill.html
    """
    from ontoextract.claims.outputs import as_explanation
    from ontoextract.cli.explanation import describe
    from ontoextract.domain.domain import load_domain
    from ontoextract.services import pipeline
    from ontoextract.sources.gather import gather

    tally = Tally()
    for explanation in tally.successes(
        pipeline.extract(gather([source]), load_domain(domain).compile(), as_explanation)
    ):
        show(*describe(explanation, rivals))
    tally.finish()
