"""Storing pages and their claims in the ledger.

`page_intake` stores one page, `source_state` keeps track of each source, and `reextraction` lists the saved pages
that `rebuild` must extract again. All are used through `store.writer.Writer`.
"""
