"""Curation: corrections, links, forgetting, review, settings and saved searches. Start with `curator.open_curator`.

`corrector` applies corrections, `link_import` attaches identifiers, and `erasure` forgets sources and people.
`entry_replay` turns an entry of a corrections file into corrections, and `entry_summary` turns them back into one.
`review_queue` lists what needs attention, and `page_reasons` and `value_reasons` explain a record.
"""
