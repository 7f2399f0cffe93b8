"""The store: a private ledger in SQLite, and the public graph that is built from it, in Oxigraph snapshots."""
