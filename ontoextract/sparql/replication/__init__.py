"""Keeps a copy of the graph in another SPARQL store, the target, for the `publish` command.

Start at `replicator`, which compares a snapshot with the `sent_log` and sends the difference to the `target_store`.
"""
