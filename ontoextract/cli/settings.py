import sys
from dataclasses import asdict
from typing import Annotated

import typer

from ontoextract.cli.options import DEFAULT_STORE, StoreOption
from ontoextract.common.safe_text import printable


def settings(
    values: Annotated[
        list[str] | None,
        typer.Argument(metavar="[NAME=VALUE...]", help="title, description, publisher, or license (its address)."),
    ] = None,
    store: StoreOption = DEFAULT_STORE,
) -> None:
    """Show or set how the dataset is described on its pages, in its calendar, and in VoID and DCAT.

    \b
    Example:
      ontoextract settings title="Ink deadlines" license=https://creativecommons.org/licenses/by/4.0/
    """
    from ontoextract.store.curation.curator import curating
    from ontoextract.store.curation.dataset_settings import change_setting, read_settings
    from ontoextract.store.reader import reading_ledger

    if bare := [value for value in values or () if "=" not in value]:
        raise typer.BadParameter(f"write {bare[0]}=VALUE", param_hint="NAME=VALUE")
    if values:
        with curating(store) as curator:
            for value in values:
                change_setting(curator.ledger, *value.split("=", 1))
    with reading_ledger(store) as ledger:
        shown = {"base": ledger.setting("base"), **asdict(read_settings(ledger))}
    sys.stdout.writelines(f"{name}={printable(value)}\n" for name, value in shown.items())
