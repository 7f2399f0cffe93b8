"""Runs SPARQL queries, on a store's snapshot or on a remote endpoint, and replicates the graph to other stores.

Start at `query_types` for what goes in and comes out, and at `query_pool` for running a query under limits.
"""
