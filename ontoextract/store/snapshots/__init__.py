"""Snapshots of the public graph, in Oxigraph.

Oxigraph cannot be read beside its writer, so readers open only snapshots, which never change. `snapshot_builder`
writes them from the ledger, and `pointer` keeps track of the newest and opens it.
"""
