"""Reads pages on a Dask cluster, and gives what a pool would, in the same order."""
