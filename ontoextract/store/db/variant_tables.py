"""The tables `variants` and `catalog_entries`: the names of shared nodes, and what a linked catalogue says of them."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from ontoextract.store.db.connection import Table

_LATEST_CATALOG = """(SELECT id FROM corrections WHERE undone IS NULL
    AND EXISTS (SELECT 1 FROM catalog_entries WHERE correction = id) ORDER BY id DESC LIMIT 1)"""


class VariantRow(NamedTuple):
    path: str
    names: list[dict[str, list[str]]]
    cluster: str
    """The path that stands for all the variants of one thing."""
    is_mentioned: bool


class CatalogRow(NamedTuple):
    block: str
    names: dict[str, list[str]]
    description: str
    """Turtle about one placeholder node."""


class VariantTable(Table):
    """The shared nodes of classes with `rec:variants`, each under all of its blocking keys."""

    def add(self, path: str, blocks: Iterable[str], names: dict[str, list[str]]) -> None:
        for block in blocks:
            self._db.execute(
                """INSERT INTO variants (path, block, names, cluster)
                   VALUES (?1, ?2, ?3, coalesce((SELECT cluster FROM variants WHERE path = ?1), ?1))
                   ON CONFLICT (path, block) DO UPDATE SET names = ?3""",
                path,
                block,
                json.dumps(names),
            )

    def connected(self, path: str) -> list[VariantRow]:
        """Return a node and all that a chain of blocking keys connects to it, oldest first."""
        rows = self._db.execute(
            """WITH RECURSIVE blocks (block) AS (
                   SELECT block FROM variants WHERE path = ?
                   UNION SELECT theirs.block FROM blocks JOIN variants AS ours USING (block)
                   JOIN variants AS theirs USING (path)),
               reached AS (SELECT DISTINCT path FROM blocks CROSS JOIN variants USING (block))
               SELECT path, json_group_array(DISTINCT names), cluster, EXISTS (SELECT 1 FROM mentions WHERE own = path)
               FROM reached JOIN variants USING (path) JOIN iris USING (path) GROUP BY path ORDER BY minted, path""",
            path,
        )
        return [
            VariantRow(own, list(map(json.loads, json.loads(names))), cluster, bool(is_used))
            for own, names, cluster, is_used in rows
        ]

    def same_cluster(self, path: str) -> list[str]:
        query = "SELECT DISTINCT path FROM variants WHERE cluster IN (SELECT cluster FROM variants WHERE path = ?)"
        return self._db.column(query, path)

    def set_cluster(self, path: str, cluster: str) -> None:
        self._db.execute("UPDATE variants SET cluster = ? WHERE path = ?", cluster, path)


class CatalogTable(Table):
    """The entries of the catalogues that were linked. Only the latest one that is not undone counts."""

    def add(self, correction: int, rows: Iterable[CatalogRow]) -> None:
        for block, names, description in rows:
            self._db.insert(
                "catalog_entries", correction=correction, block=block, names=json.dumps(names), description=description
            )

    def entries(self) -> list[CatalogRow]:
        query = f"SELECT block, names, description FROM catalog_entries WHERE correction = {_LATEST_CATALOG}"
        rows = self._db.execute(f"{query} ORDER BY rowid")
        return [CatalogRow(block, json.loads(names), description) for block, names, description in rows]

    def candidates(self, shared: str) -> list[tuple[dict[str, list[str]], CatalogRow]]:
        """Return each entry that shares a blocking key with a mention of a node, after the names in that mention."""
        rows = self._db.execute(
            f"""SELECT variants.names, block, catalog_entries.names, description
                FROM variants JOIN catalog_entries USING (block)
                WHERE path IN (SELECT own FROM mentions WHERE shared = ?) AND correction = {_LATEST_CATALOG}""",
            shared,
        )
        return [(json.loads(ours), CatalogRow(block, json.loads(theirs), text)) for ours, block, theirs, text in rows]

    def nodes_in_blocks(self, correction: int | None = None) -> list[str]:
        """Return the shared nodes that have a blocking key of any catalogue, or none if `correction` linked none."""
        return self._db.column(
            """SELECT DISTINCT shared FROM mentions WHERE own IN (
                   SELECT path FROM variants JOIN catalog_entries USING (block))
               AND EXISTS (SELECT 1 FROM catalog_entries WHERE correction = coalesce(?, correction))""",
            correction,
        )
