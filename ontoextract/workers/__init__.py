"""Runs work in other processes, which can be killed when it hangs or takes too much memory.

To run a job on documents, start at `executors`. Beneath it, `pool` manages the processes for pages and SPARQL queries
alike, `worker_process` is the parent's handle on one of them, and `worker_main` runs inside it. `cluster` is an
executor on Dask. The caller supplies the job: nothing here knows what it does.
"""
