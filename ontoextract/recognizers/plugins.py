"""Functions that other packages offer through entry points."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import TypeVar, cast

from ontoextract.errors import KnowledgeError

Function = TypeVar("Function")


class Functions(Mapping[str, Function]):
    """Ours, then those of an entry point group. A package is imported only when Turtle calls its function."""

    def __init__(self, group: str, own: Mapping[str, Function]) -> None:
        self._group = group
        self._loaded = dict(own)

    @cached_property
    def _offered(self) -> tuple[EntryPoint, ...]:
        return tuple(entry_points(group=self._group))

    def __contains__(self, name: object) -> bool:
        return name in self._loaded or any(entry.name == name for entry in self._offered)

    def __getitem__(self, name: str) -> Function:
        if name not in self._loaded:
            self._loaded[name] = self._load(name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*self._loaded, *(entry.name for entry in self._offered)]))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _load(self, name: str) -> Function:
        entries = {entry.value: entry for entry in self._offered if entry.name == name}
        if not entries:
            raise KeyError(name)
        if len(entries) > 1:
            raise KnowledgeError(f"the function '{name}' is offered more than once: {', '.join(sorted(entries))}")
        (entry,) = entries.values()
        try:
            return cast(Function, entry.load())
        except Exception as error:
            raise KnowledgeError(f"the function '{name}' cannot be loaded from {entry.value}: {error!r}") from error
