"""The use cases: one function for each thing a user does, in a module named for it.

The command line (`cli/`) and the Python API (`api.py`) both call these functions, so they cannot disagree. A service
returns data and never prints; it reports progress through a callback or by yielding results.

    extract.py         extract, explain           query.py          query
    ingest.py          ingest, rebuild            search.py         search, saved searches
    crawl.py           crawl, refresh, addresses  export.py         export, in every format
    new_project.py     init                       validate.py       validate
    watch.py           watch                      publish.py        publish, settings
    review.py          review, changes            correct.py        correct, link, forget
    explain_record.py  explain --store            link_register.py  link --ror

They share `options.py` (choices and defaults), `inputs.py` (the domains, documents and workers of a run) and
`reading.py` and `pipeline.py` (from a document to claims, and on to the store). Start with those two.

`corrections_sync.py` applies `corrections.yml` to the store, and `corrections_filing.py` writes corrections to it.
`event_exporter.py` makes the calendar and the feed, for `export.py` and for the server. `review_cards.py` and
`review_decisions.py` are behind `review --serve`.
"""
