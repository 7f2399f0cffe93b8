"""The settings by which a store presents its dataset to the public."""

from dataclasses import dataclass

from ontoextract.claims.masking import public_address
from ontoextract.errors import OntoextractError
from ontoextract.store.db.ledger import Ledger

_SETTING_NAMES = ("title", "description", "publisher", "license", "unconfirmed")


@dataclass(frozen=True)
class DatasetSettings:
    """The description of a dataset. A value that is not set is empty."""

    title: str = ""
    description: str = ""
    publisher: str = ""
    license: str = ""
    """The URL of the licence under which the data is offered."""
    unconfirmed: str = ""
    """What becomes of values that are neither sure nor checked: `mark`, which is the default, or `hold`."""

    @property
    def holds_unconfirmed(self) -> bool:
        return self.unconfirmed == "hold"


def read_settings(ledger: Ledger) -> DatasetSettings:
    return DatasetSettings(**{name: ledger.settings.get(name) for name in _SETTING_NAMES})


def change_setting(ledger: Ledger, name: str, value: str) -> None:
    """Set a setting, as one line of printable text. An empty value unsets it."""
    if name == "licence":
        name = "license"
    if name not in _SETTING_NAMES:
        raise OntoextractError(f"there is no setting '{name}': give {', '.join(_SETTING_NAMES)}")
    if name == "unconfirmed" and value not in ("", "mark", "hold"):
        raise OntoextractError(f"unconfirmed cannot be '{value}': give mark or hold")
    if name == "license" and value:
        address = public_address(value)
        if not address:
            raise OntoextractError("give the licence's address, such as https://creativecommons.org/licenses/by/4.0/")
        value = address.value
    printable = "".join(character if character.isprintable() else " " for character in value)
    ledger.settings.set(name, " ".join(printable.split()))
