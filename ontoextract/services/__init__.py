"""The use cases: one function for each thing a user does, in a module named for it.

The command line (`cli/`) and the Python API (`api.py`) both call these functions, so they cannot disagree. A service
returns data and never prints; it reports progress through a callback or by yielding results.

    extract.py   extract, explain           query.py     query
    ingest.py    ingest, rebuild            search.py    search, saved searches
    crawl.py     crawl, refresh, addresses  export.py    export, in every format
    review.py    review, changes            validate.py  validate
    correct.py   correct, link, forget      publish.py   publish, settings

They share `options.py` (choices and defaults), `inputs.py` (the domains, documents and workers of a run) and
`reading.py` and `pipeline.py` (from a document to claims, and on to the store). Start with those two. `record_csv.py`
and `event_exporter.py` serve `export.py`; the server (`web/`) gets its calendar and feed from the latter too.
"""
