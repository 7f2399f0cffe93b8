"""Curation: corrections, links, forgetting, review, settings and saved searches. Start with `curator.open_curator`.

`corrector` applies corrections, `link_import` attaches identifiers, and `erasure` forgets sources and people.
`review_queue` lists what needs attention. `saved_searches` and `dataset_settings` keep what their names say.
"""
