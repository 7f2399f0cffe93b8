"""How a function declares its arguments, facets and traits, for `domain check` and for the reference.

Plugins use these names, so they must stay as they are.
"""

from collections import ChainMap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, TypeVar, cast

Meanings = Mapping[str, str]
"""Names, each with one line that says what it means."""

Function = TypeVar("Function", bound=Callable[..., object])


@dataclass(frozen=True)
class Signature:
    """What a function reads and gives. As a decorator, it declares that for the function below it."""

    summary: str
    """What the function finds, and what the value is."""
    required: Meanings = field(default_factory=dict)
    """The arguments without which it cannot run, or finds nothing."""
    optional: Meanings = field(default_factory=dict)
    facets: Meanings = field(default_factory=dict)
    """Apart from `value`, which every function gives."""
    traits: Meanings = field(default_factory=dict)
    passes_on: str | None = None
    """The argument whose data it yields again, with their facets and traits."""
    has_open_facets: bool = False
    """Whether the domain chooses further facets."""
    argument_aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names for arguments, each with the declared name by which the function reads it."""
    trait_aliases: Mapping[str, str] = field(default_factory=dict)
    """Other names under which it gives traits too, each with the declared name."""

    def __call__(self, function: Function) -> Function:
        if self.argument_aliases:
            function = _with_aliases(function, self.argument_aliases)
        vars(function)["signature"] = self
        return function

    @property
    def arguments(self) -> Meanings:
        return {**self.required, **self.optional}


def _with_aliases(function: Function, aliases: Mapping[str, str]) -> Function:
    @wraps(function)
    def call(scene: object, arguments: Any, *context: object) -> object:
        renamed = {name: arguments[alias] for alias, name in aliases.items() if alias in arguments}
        return function(scene, ChainMap(renamed, arguments), *context)

    return cast(Function, call)


def signature_of(function: object) -> Signature | None:
    """Return what a function declares. A plugin's may declare nothing."""
    signature = getattr(function, "signature", None)
    return signature if isinstance(signature, Signature) else None
