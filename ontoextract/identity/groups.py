"""Which records belong together: those that a chain of equal keys joins."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


def groups(
    seeds: Iterable[Item], keys_of: Callable[[Item], Iterable[str]], holders_of: Callable[[str], Iterable[Item]]
) -> Iterator[list[Item]]:
    """The group of each seed, once. Only the seeds' own groups are visited."""
    seen: set[Item] = set()
    followed: set[str] = set()
    for seed in seeds:
        if seed in seen:
            continue
        seen.add(seed)
        group = [seed]
        for item in group:
            for key in sorted(set(keys_of(item)) - followed):
                followed.add(key)
                joined = [holder for holder in holders_of(key) if holder not in seen]
                seen.update(joined)
                group += joined
        yield group
