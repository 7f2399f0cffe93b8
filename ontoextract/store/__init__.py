"""The store: a private ledger in SQLite, and the public graph that is built from it as Oxigraph snapshots.

Start with `writer.open_writer`, and with `open_snapshot` and `open_ledger` in `reader`.

- `db`: the ledger's schema, SQL, codecs and migrations.
- `ingest`: stores a page's claims.
- `entities`: groups the pages' records into entities, and merges them.
- `curation`: corrections, links, forgetting, the review queue, saved searches and settings.
- `snapshots`: builds the graph from the ledger.
- `format_1`: reads a store of the first format that has not been upgraded.
"""
