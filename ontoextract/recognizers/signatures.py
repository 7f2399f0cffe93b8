"""How a function declares its arguments, facets and traits, for `domain check` and for the reference.

Plugins use these names, so they must stay as they are.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

Meanings = Mapping[str, str]
"""Names, each with one line that says what it means."""

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Signature:
    """What a function reads and gives. As a decorator, it declares that for the function below it."""

    summary: str
    """What the function finds, and what the value is."""
    required: Meanings = field(default_factory=dict)
    """The arguments without which it cannot run."""
    optional: Meanings = field(default_factory=dict)
    facets: Meanings = field(default_factory=dict)
    """Apart from `value`, which every function gives."""
    traits: Meanings = field(default_factory=dict)
    passes_on: str | None = None
    """The argument whose data it yields again, with their facets and traits."""
    has_open_facets: bool = False
    """Whether the domain chooses further facets."""

    def __call__(self, function: Function) -> Function:
        vars(function)["signature"] = self
        return function

    @property
    def arguments(self) -> Meanings:
        return {**self.required, **self.optional}


def signature_of(function: object) -> Signature | None:
    """Return what a function declares. A plugin's may declare nothing."""
    signature = getattr(function, "signature", None)
    return signature if isinstance(signature, Signature) else None
