"""How a store describes its dataset to the public."""

from dataclasses import dataclass, fields

from ontoextract.claims.masking import public_address
from ontoextract.errors import OntoextractError
from ontoextract.store.db.ledger import Ledger


@dataclass(frozen=True)
class Settings:
    title: str = ""
    description: str = ""
    publisher: str = ""
    license: str = ""
    """The address of the licence under which the data is offered."""


NAMES = [field.name for field in fields(Settings)]


def read_settings(ledger: Ledger) -> Settings:
    return Settings(*map(ledger.setting, NAMES))


def change_setting(ledger: Ledger, name: str, value: str) -> None:
    """An empty value takes the setting back."""
    name = "license" if name == "licence" else name
    if name not in NAMES:
        raise OntoextractError(f"there is no setting '{name}': give {', '.join(NAMES)}")
    if name == "license" and value:
        if not (address := public_address(value)):
            raise OntoextractError("give the licence's address, such as https://creativecommons.org/licenses/by/4.0/")
        value = address.value
    ledger.set(name, " ".join("".join(it if it.isprintable() else " " for it in value).split()))
