"""Runs a job on a Dask cluster, with the same results in the same order as a local pool. Start at `dask_executor`."""
